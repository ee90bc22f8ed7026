#include "shell/syntax/listing.hpp"

#include "base/text.hpp"
#include "shell/syntax/keywords.hpp"
#include "shell/syntax/layout.hpp"

namespace spry::syntax {

std::string function_listing(std::string_view name, const Node& body) {
  return concatenate({is_keyword(name, Dialect::bash) ? "function " : "", name, " ",
                      Layout::of_function(body, false)});
}

std::string exported_function_text(const Node& body) { return Layout::of_function(body, true); }

std::string command_listing(const Node& command) { return Layout::of_command(command, true); }

std::string command_heading(const Node& command) {
  switch (command.kind) {
    case NodeKind::for_loop:
    case NodeKind::select_loop: return Layout::heading(command.as<ForLoop>());
    case NodeKind::case_clause: return Layout::heading(command.as<CaseClause>());
    case NodeKind::substituting: return command_heading(*command.as<Wrapper>().body);
    default: return Layout::of_command(command, false);
  }
}

}  // namespace spry::syntax
