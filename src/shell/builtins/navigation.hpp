#pragma once

#include <string>
#include <string_view>

#include "shell/builtins/builtin.hpp"

/// What the built-ins that change the directory share.
namespace spry::builtins {

/// 0 if it is one, or else an errno value.
int check_directory(Context& context, const std::string& path);

/// The logical path, or else the physical one; empty if there is neither.
std::string current_path(Context& context);

/// Removes the text before the first `separator`, and that too, from `text`.
std::string_view take_until(std::string_view& text, char separator);

/// Whether CDPATH applies to this operand of `cd`.
bool is_sought_in_cdpath(std::string_view operand);

/// Goes from `here` to `path`. Returns 0 or an errno value. The logical path is then empty if it
/// cannot be found.
int enter(Context& context, std::string path, const std::string& here, bool physically);

}  // namespace spry::builtins
