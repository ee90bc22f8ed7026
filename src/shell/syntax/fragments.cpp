#include "shell/syntax/fragments.hpp"

#include "base/text.hpp"
#include "shell/syntax/parser.hpp"
#include "shell/syntax/word_reader.hpp"

namespace spry::syntax {
namespace {

/// What reads a piece of text in memory.
struct Fragment {
  Fragment(std::string_view text, Arena& arena)
      : input(text, 1, nullptr), work(arena, {.dialect = Dialect::bash, .extglob = true}, error) {}

  WordReader reader() { return {work, input}; }
  bool is_whole() { return !work.failed() && input.peek() == Input::end_of_input; }

  SyntaxError error;
  Input input;
  Workspace work;
};

bool can_name_function(std::string_view name) {
  return !name.empty() && name.find_first_of(" \t\n;&|<>()\\'\"$`=/") == std::string_view::npos;
}

std::size_t name_length(std::string_view text) {
  if (text.empty() || !is_name_start(text[0])) return 0;
  return between(text.data(), find_name_end(text.data(), end_of(text))).size();
}

}  // namespace

std::size_t reference_length(std::string_view text) {
  const std::size_t name = name_length(text);
  if (name == 0 || !text.substr(name).starts_with('[')) return name;
  const std::size_t stop = text.find_first_of("[]\\'\"`({", name + 1);
  if (stop == std::string_view::npos) return name;
  if (text[stop] == ']') return stop + 1;
  Arena arena;
  Fragment fragment(text.substr(name + 1), arena);
  fragment.reader().subscript(WordReader::SubscriptEnd::bracket);
  return fragment.work.failed() ? name : between(text.data(), fragment.input.cursor()).size();
}

const Reference* parse_reference(std::string_view text, Arena& arena) {
  const std::size_t name = name_length(text);
  if (name == 0) return nullptr;
  const Subscript* subscript = nullptr;
  if (name != text.size()) {
    if (text[name] != '[') return nullptr;
    Fragment fragment(text.substr(name + 1), arena);
    subscript = fragment.reader().subscript(WordReader::SubscriptEnd::bracket);
    if (!fragment.is_whole() || subscript->source.empty()) return nullptr;
  }
  return arena.make<Reference>(arena.copy(text.substr(0, name)), subscript);
}

const Subscript* parse_subscript(std::string_view text, Arena& arena) {
  Fragment fragment(text, arena);
  const Subscript* subscript = fragment.reader().subscript(WordReader::SubscriptEnd::input);
  return fragment.is_whole() ? subscript : nullptr;
}

const ArrayValue* parse_array_value(std::string_view text, Arena& arena, SyntaxError& error) {
  // A comment in it does not hide the last parenthesis.
  const std::string closed = concatenate({text.substr(0, text.size() - 1), "\n)"});
  Fragment fragment(text.find('#') != std::string_view::npos ? arena.copy(closed) : text, arena);
  const ArrayValue* array = fragment.input.accept('(') ? fragment.reader().array_value() : nullptr;
  if (array != nullptr && fragment.is_whole()) return array;
  fragment.work.fail(fragment.input, {}, {"expected one list of words in parentheses"});
  error = std::move(fragment.error);
  return nullptr;
}

std::optional<std::span<const Word>> parse_words(std::string_view text, Arena& arena) {
  Fragment fragment(text, arena);
  for (int byte = 0;
       !fragment.work.failed() && (byte = fragment.input.peek()) != Input::end_of_input;) {
    if (byte == ' ' || byte == '\t' || byte == '\n') {
      fragment.input.take();
    } else {
      fragment.work.items.push(fragment.reader().listed_word());
    }
  }
  if (fragment.work.failed()) return std::nullopt;
  return fragment.work.items.move_to<Word>(arena, 0);
}

const FunctionDefinition* parse_imported_function(std::string_view name, std::string_view text,
                                                  Arena& arena) {
  if (!text.starts_with("() {") || !can_name_function(name)) return nullptr;
  // The name is data too, so it is kept away from the parser.
  const std::string definition = concatenate({"f ", text});
  for (const bool extglob : {false, true}) {
    TextSource source(definition);
    Parser parser(source, {.first_line = 0, .dialect = Dialect::bash, .extglob = extglob});
    const Node* command = parser.next(arena).command;
    if (command == nullptr) continue;
    if (command->kind != NodeKind::function_definition || parser.has_warning() ||
        !parser.chunk_is_spent())
      break;
    auto* function = arena.make<FunctionDefinition>(command->as<FunctionDefinition>());
    function->name = arena.copy(name);
    return function;
  }
  return nullptr;
}

}  // namespace spry::syntax
