// bash keeps a word as text, after changing a few things while it reads it.

#include <memory>

#include "base/text.hpp"
#include "shell/syntax/grammar.hpp"
#include "shell/syntax/layout.hpp"
#include "shell/syntax/listing.hpp"
#include "shell/syntax/printer.hpp"
#include "shell/syntax/quotations.hpp"

namespace spry::syntax {
namespace {

std::string in_single_quotes(std::string_view text) {
  if (text == "'") return "\\'";
  std::string quoted = "'";
  for (const char byte : text)
    quoted += byte == '\'' ? std::string_view("'\\''") : std::string_view(&byte, 1);
  return quoted + '\'';
}

class Respeller {
 public:
  explicit Respeller(std::string_view source)
      : input_(source, 1, nullptr),
        work_(arena_, {.dialect = Dialect::bash, .extglob = true}, error_) {}

  /// Empty if the text cannot be read alone, as when it depends on an alias.
  std::string run() {
    while (!work_.failed() && input_.peek() != Input::end_of_input) step(input_.take());
    return work_.failed() ? std::string() : std::move(text_);
  }

 private:
  char innermost() const { return open_.empty() ? '\0' : open_.back(); }

  void step(char byte) {
    if (byte == '$') return dollar();
    text_ += byte;
    if (byte == '\\') {
      if (input_.peek_raw() != Input::end_of_input) text_ += input_.take();
    } else if (byte == '`' || (byte == '\'' && innermost() != '"')) {
      copy_through(byte);
    } else if (byte == innermost()) {
      open_.pop_back();
    } else if (byte == '"' || (byte == '(' && innermost() == ')')) {
      open_ += byte == '"' ? '"' : ')';
    } else if ((byte == '<' || byte == '>') && open_.empty() && input_.peek() == '(') {
      process();
    }
  }

  void dollar() {
    const bool may_translate = innermost() != '"';
    if (may_translate && input_.accept('\'')) return decode();
    if (may_translate && input_.peek() == '"') return;
    text_ += '$';
    if (input_.accept('$')) {
      text_ += '$';
    } else if (input_.accept('{')) {
      text_ += '{';
      open_ += '}';
    } else if (input_.accept('(')) {
      text_ += '(';
      if (input_.peek() == '(') {
        open_ += ')';
      } else {
        substitution();
      }
    }
  }

  void copy_through(char closer) {
    while ((closer == '`' ? input_.peek() : input_.peek_raw()) != Input::end_of_input) {
      text_ += input_.take();
      if (text_.back() == closer) return;
      if (closer == '`' && text_.back() == '\\' && input_.peek_raw() != Input::end_of_input)
        text_ += input_.take();
    }
  }

  void decode() {
    read_dollar_quoted(work_, input_);
    text_ += in_single_quotes(work_.text.text());
    work_.text.truncate(0);
  }

  void process() {
    text_ += input_.take();
    substitution();
  }

  void substitution() {
    const Node* body = Grammar(work_, input_).substitution("$(", 1);
    if (work_.failed()) return;
    const std::string commands = body != nullptr ? Layout::of_substitution(*body) : "";
    if (commands.starts_with('(')) text_ += ' ';
    text_ += commands;
    text_ += ')';
  }

  Arena arena_;
  SyntaxError error_;
  Input input_;
  Workspace work_;
  std::string text_;
  std::string open_;  // What closes each quotation or expansion that is open.
};

std::string listing_of(const Subscript* subscript) {
  return subscript != nullptr ? '[' + source_listing(subscript->source) + ']' : "";
}

std::string listing_of(const ArrayValue& array) {
  std::string text = "(";
  for (const ArrayValue::Element& element : array.elements) {
    if (&element != array.elements.data()) text += ' ';
    if (element.subscript != nullptr)
      text += listing_of(element.subscript) + (element.appends ? "+=" : "=");
    text += source_listing(element.value.source());
  }
  return text + ')';
}

/// bash writes out the descriptor of a copy between numbers, and of any move.
bool shows_default_descriptor(const Redirection& redirection, std::string_view target) {
  using enum RedirectionKind;
  switch (redirection.kind) {
    case read_write:
    case move_input:
    case move_output: return true;
    case copy_input:
    case copy_output: return target == "-" || descriptor_number(target) >= 0;
    default: return false;
  }
}

}  // namespace

std::string source_listing(std::string_view source) {
  if (source.find_first_of("$(\n") == std::string_view::npos) return std::string(source);
  const auto respell = [&] { return std::make_unique<Respeller>(source)->run(); };
  const std::string text = stack_is_low() ? on_fresh_stack(respell) : respell();
  return text.empty() ? std::string(source) : text;
}

std::string word_listing(const Word& word) {
  const Assignment* assignment = word.assignment();
  if (assignment != nullptr && assignment->array != nullptr) return assignment_listing(*assignment);
  const bool is_implied =
      !word.has_source && word.count == 1 && word.first->parameter == Parameter::at;
  return is_implied ? "\"$@\"" : source_listing(word.source());
}

std::string assignment_listing(const Assignment& assignment) {
  return std::string(assignment.name) + listing_of(assignment.subscript) +
         (assignment.appends ? "+=" : "=") +
         (assignment.array != nullptr ? listing_of(*assignment.array)
                                      : source_listing(assignment.value.source()));
}

std::string redirection_listing(const Redirection& redirection) {
  using enum RedirectionKind;
  const DocumentSource* document = redirection.document;
  std::string target = redirection.kind != here_document ? word_listing(redirection.target)
                       : document == nullptr             ? ""
                       : document->is_quoted             ? in_single_quotes(document->delimiter)
                                                         : std::string(document->delimiter);
  const bool copies = redirection.kind == copy_input || redirection.kind == copy_output;
  const bool moves = redirection.kind >= move_input;
  std::string sign(copies && target == "-" ? ">&" : spelling(redirection.kind));
  if (document != nullptr && document->strips_tabs) sign += '-';
  if (!copies && !moves && redirection.kind != here_document) sign += ' ';
  if (moves && !redirection.target.has_source) target += '-';
  if (const Reference* variable = redirection.variable) {
    return '{' + std::string(variable->name) + listing_of(variable->subscript) + '}' + sign +
           target;
  }
  const bool is_default = redirection.descriptor == (sign[0] == '<' ? 0 : 1);
  const bool is_shown = !is_default || shows_default_descriptor(redirection, target);
  return (is_shown ? std::string(Decimal(redirection.descriptor)) : "") + sign + target;
}

}  // namespace spry::syntax
