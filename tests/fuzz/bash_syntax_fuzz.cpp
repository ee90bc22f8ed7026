// Any text in bash's dialect must parse alike whole and line by line, an exported function must be
// imported as the same function, and no text met at run time may do harm.

#include <cstdint>
#include <cstdlib>

#include "shell/syntax/effects.hpp"
#include "shell/syntax/fragments.hpp"
#include "shell/syntax/listing.hpp"
#include "shell/syntax/printer.hpp"
#include "unit/syntax/outline.hpp"

namespace {

using namespace spry::syntax;  // NOLINT(google-build-using-namespace)

std::string list_all(Source& source, ParserOptions options) {
  spry::Arena arena;
  Parser parser(source, options);
  for (std::string text;;) {
    const auto [status, command] = parser.next(arena);
    if (status == Parser::Status::end) return text;
    if (status == Parser::Status::error) return text + parser.error().message;
    if (command == nullptr) continue;
    text += std::to_string(command->line) + command_listing(*command) + command_heading(*command) +
            to_text(*command);
  }
}

void check_export(std::string_view text) {
  spry::Arena arena;
  const auto* function = parse_imported_function("f", "() { " + std::string(text) + "\n}", arena);
  if (function == nullptr) return;
  const std::string exported = exported_function_text(*function->body);
  const auto* imported = parse_imported_function("f", exported, arena);
  if (imported == nullptr || exported_function_text(*imported->body) != exported) std::abort();
}

void check_fragments(std::string_view text) {
  spry::Arena arena;
  SyntaxError error;
  if (parse_reference(text, arena) != nullptr && reference_length(text) != text.size())
    std::abort();
  if (parse_array_value(text, arena, error) == nullptr && error.message.empty()) std::abort();
  if (const Subscript* subscript = parse_subscript(text, arena)) effects_of(subscript->key);
  parse_words(text, arena);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const test::Aliases aliases{
      {"A", "B "}, {"B", "A\n"}, {"C", "a=( '"}, {"D", "x $(("}, {"E", "<<E {"}};
  const ParserOptions options{.aliases = &aliases,
                              .dialect = Dialect::bash,
                              .extglob = size % 2 == 0,
                              .posix_mode = size % 5 == 0};
  TextSource whole(text);
  test::LineSource lines(text);
  if (list_all(whole, options) != list_all(lines, options)) std::abort();
  if (text.find('\0') != std::string_view::npos) return 0;  // No variable holds one.
  check_fragments(text);
  check_export(text);
  return 0;
}
