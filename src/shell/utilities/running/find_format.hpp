#pragma once

#include <optional>
#include <string_view>

#include "base/buffer.hpp"
#include "shell/utilities/running/find_walk.hpp"

namespace spry::utilities::finding {

/// What a format of -printf needs.
struct FormatNeeds {
  bool status = false;
  bool split_path = false;  // Releases differ about those that end in a slash.
};

/// Empty for a format that we do not take.
std::optional<FormatNeeds> examine_format(std::string_view format);

void append_format(Buffer& text, std::string_view format, const Entry& entry);

/// The last component, without slashes after it.
std::string_view name_of(const Entry& entry);

}  // namespace spry::utilities::finding
