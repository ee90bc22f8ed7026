#pragma once

#include <sys/stat.h>

#include "shell/utilities/host.hpp"
#include "shell/utilities/identity/program.hpp"

namespace spry::utilities {

/// Whether a utility may stand in for a real program, and how.
struct Identity {
  const char* refusal = nullptr;
  Model model;
  bool is_calibrated = false;
};

inline constexpr const char* relative_program = "the program was found by a relative path";

/// For the file that a search ended at. It is read once, and again if it changes. `host` gives the
/// variables that say where the user's record of calibration is.
const Identity& identify(const Utility& utility, const char* path, const struct stat& status,
                         Environment& host);

/// How the program would be imitated if it had passed calibration: a release that we do not know
/// is taken for the newest that we do.
Model presumed_model(const Utility& utility, const Program& program);

/// The model of the program at which a search of the host's PATH would end. Null if that cannot
/// be told, or if it may not be imitated.
const Model* model_in_path(const Utility& utility, Environment& host);

}  // namespace spry::utilities
