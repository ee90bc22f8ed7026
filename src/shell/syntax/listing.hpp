#pragma once

#include <string>
#include <string_view>

#include "shell/syntax/tree.hpp"

/// Trees of bash's dialect as bash shows them. No result ends in a newline of its own.
namespace spry::syntax {

/// For `declare -f` and `type`.
std::string function_listing(std::string_view name, const Node& body);

/// The value of an exported function's variable.
std::string exported_function_text(const Node& body);

/// For `jobs`.
std::string command_listing(const Node& command);

/// For BASH_COMMAND and xtrace: of `for`, `select` and `case` only the head, else the command.
std::string command_heading(const Node& command);

/// For xtrace and messages: `name[subscript]=(...)`, not expanded.
std::string assignment_listing(const Assignment& assignment);

/// Without the body of a here-document.
std::string redirection_listing(const Redirection& redirection);

/// A word's source, with continuations removed, `$'...'` decoded and `$(...)` laid out anew.
std::string word_listing(const Word& word);

}  // namespace spry::syntax
