#pragma once

#include <optional>
#include <string>

#include "shell/utilities/identity/program.hpp"

namespace spry::calibrate {

/// A utility, and the real program that it is compared with.
struct Subject {
  std::string name() const { return std::string(utility->name); }
  bool is_known() const;

  const utilities::Utility* utility;
  std::string path;
  utilities::Program program;
  utilities::Model model;
};

/// This process's PATH, without the folders that depend on the working directory.
std::string search_path();

/// Empty if PATH has no such program.
std::optional<Subject> find_subject(const utilities::Utility& utility);

}  // namespace spry::calibrate
