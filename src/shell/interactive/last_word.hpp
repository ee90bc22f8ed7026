#pragma once

#include <string_view>

namespace spry::interactive {

/// A command's last word as it was typed, with its quotes and substitutions. Operators and
/// comments are passed over.
std::string_view last_word(std::string_view command);

}  // namespace spry::interactive
