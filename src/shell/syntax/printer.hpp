#pragma once

#include <string>
#include <string_view>

#include "shell/syntax/tree.hpp"

namespace spry::syntax {

/// The command as one line that parses to the same tree. The exceptions: here-documents, bad
/// substitutions and what the stack is too low for are shown as `...`, and a newline inside
/// `${ }` or `$(( ))` may have to stay one. What only bash has is shown as bash shows it.
std::string to_text(const Node& command);

std::string_view spelling(RedirectionKind kind);

}  // namespace spry::syntax
