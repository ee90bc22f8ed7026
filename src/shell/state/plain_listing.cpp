// One-line listings, until the printer for bash's layout takes their place.
#include "shell/syntax/listing.hpp"
#include "shell/syntax/printer.hpp"
namespace spry::syntax {
[[gnu::weak]] std::string command_heading(const Node& command) { return to_text(command); }
[[gnu::weak]] std::string assignment_listing(const Assignment& assignment) {
  return std::string(assignment.name);
}
[[gnu::weak]] std::string function_listing(std::string_view, const Node& body) {
  return to_text(body);
}
}  // namespace spry::syntax
