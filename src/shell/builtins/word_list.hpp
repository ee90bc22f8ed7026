#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shell/builtins/builtin.hpp"

namespace spry::builtins {

/// Does as `compgen -W`: divides `list` at the characters of IFS that are outside quotes and
/// expansions, expands each word but for pathnames, and appends the fields. False after a report.
bool expand_word_list(Context& context, std::string_view list, std::vector<std::string>& fields);

}  // namespace spry::builtins
