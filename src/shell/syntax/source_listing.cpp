// bash keeps a word as text, after changing a few things while it reads it.

#include <algorithm>
#include <memory>

#include "base/quoting.hpp"
#include "base/text.hpp"
#include "shell/syntax/grammar.hpp"
#include "shell/syntax/layout.hpp"
#include "shell/syntax/listing.hpp"
#include "shell/syntax/printer.hpp"
#include "shell/syntax/quotations.hpp"

namespace spry::syntax {
namespace {

std::string in_single_quotes(std::string_view text) {
  return quoted_as(Quoting::single_quotes, text, false);
}

std::string listing_of(const ArrayValue& array);

class Respeller {
 public:
  Respeller(std::string_view source, bool may_hold_array)
      : input_(source, 1, nullptr),
        work_(arena_, {.dialect = Dialect::bash, .extglob = true}, error_),
        may_hold_array_(may_hold_array) {}

  /// Empty if the text cannot be read alone, as when it depends on an alias.
  std::string run() {
    while (!work_.failed() && input_.peek() != Input::end_of_input) step(input_.take());
    return work_.failed() ? std::string() : std::move(text_);
  }

 private:
  /// Stands in `open_` for the `}` of a default value inside double quotes.
  static constexpr char quoted_default = '-';

  char innermost() const { return open_.empty() ? '\0' : open_.back(); }

  /// At the start of what a `${` holds.
  bool is_in_quoted_default() const {
    const std::string_view rest = between(input_.cursor(), input_.end());
    const std::size_t sign = rest.find_first_of("#%/^,:-=?+}", 1);
    return (innermost() == '"' || innermost() == quoted_default) &&
           sign != std::string_view::npos &&
           std::string_view("#%/^,").find(rest[sign]) == std::string_view::npos;
  }

  void step(char byte) {
    if (byte == '$') return dollar();
    text_ += byte;
    if (byte == '\\') {
      if (input_.peek_raw() != Input::end_of_input) text_ += input_.take();
    } else if (byte == '`' || (byte == '\'' && innermost() != '"')) {
      copy_through(byte);
    } else if (byte == (innermost() == quoted_default ? '}' : innermost())) {
      open_.pop_back();
    } else if (byte == '"' || (byte == '(' && innermost() == ')')) {
      open_ += byte == '"' ? '"' : ')';
    } else if ((byte == '<' || byte == '>') && open_.empty() && input_.peek() == '(') {
      process();
    } else if (byte == '=' && may_hold_array_ && open_.empty() && input_.accept('(')) {
      array();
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
      open_ += is_in_quoted_default() ? quoted_default : '}';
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
    const std::string_view decoded = work_.text.text();
    text_ += innermost() == quoted_default ? std::string(decoded) : in_single_quotes(decoded);
    work_.text.truncate(0);
  }

  void array() {
    const ArrayValue* value = WordReader(work_, input_).array_value();
    if (!work_.failed()) text_ += listing_of(*value);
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
  bool may_hold_array_;
};

/// Each level of substitution is parsed again for the one around it, so depth is costly.
bool is_too_deep(std::string_view source) {
  constexpr int deepest = 64;
  int depth = 0;
  return std::ranges::any_of(source, [&](char byte) {
    depth = std::max(0, depth + (byte == '(' ? 1 : byte == ')' ? -1 : 0));
    return depth > deepest;
  });
}

std::string respelled(std::string_view source, bool may_hold_array = false) {
  if (source.find_first_of("$(\n") == std::string_view::npos || is_too_deep(source))
    return std::string(source);
  const auto respell = [&] { return std::make_unique<Respeller>(source, may_hold_array)->run(); };
  const std::string text = stack_is_low() ? on_fresh_stack(respell) : respell();
  return text.empty() ? std::string(source) : text;
}

std::string listing_of(const Subscript* subscript) {
  return subscript != nullptr ? '[' + respelled(subscript->source) + ']' : "";
}

std::string listing_of(const ArrayValue& array) {
  std::string text = "(";
  for (const ArrayValue::Element& element : array.elements) {
    if (&element != array.elements.data()) text += ' ';
    if (element.subscript != nullptr)
      text += listing_of(element.subscript) + (element.appends ? "+=" : "=");
    text += respelled(element.value.source());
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

std::string word_listing(const Word& word) {
  const bool is_implied =
      !word.has_source && word.count == 1 && word.first->parameter == Parameter::at;
  return is_implied ? "\"$@\"" : respelled(word.source(), word.is_assignment);
}

std::string assignment_listing(const Assignment& assignment) {
  return std::string(assignment.name) + listing_of(assignment.subscript) +
         (assignment.appends ? "+=" : "=") +
         (assignment.array != nullptr ? listing_of(*assignment.array)
                                      : respelled(assignment.value.source()));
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
