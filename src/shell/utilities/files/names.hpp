#pragma once

#include <string>
#include <string_view>

namespace spry::utilities {

/// A path of slashes alone keeps one.
std::string_view without_trailing_slashes(std::string_view path);

/// What basename and dirname print.
std::string_view last_component(std::string_view path);
std::string_view folder_of(std::string_view path);

/// The two with a slash between, unless `folder` ends in one.
std::string path_in(std::string_view folder, std::string_view name);

}  // namespace spry::utilities
