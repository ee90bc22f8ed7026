#pragma once

#include <optional>
#include <string_view>

#include "shell/utilities/identity/model.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {

/// Reads the constants of an ELF file for the marks of one of `packages` and, unless it is empty,
/// for `name`. The release has no package if they are not all there, and no version if that is
/// older than we know. Empty if the file is no program for this machine.
std::optional<Model> read_model(const File& file, Package packages, std::string_view name);

}  // namespace spry::utilities
