#include "shell/builtins/word_list.hpp"

#include "base/restore.hpp"
#include "shell/expand/braces.hpp"
#include "shell/expand/expander.hpp"
#include "shell/syntax/fragments.hpp"

namespace spry::builtins {
namespace {

/// Follows quotes and expansions through a text, a byte at a time.
class Nesting {
 public:
  /// Whether the byte at `at` is outside them all.
  bool is_bare(std::string_view text, std::size_t at) {
    const char byte = text[at];
    const char closer = closers_.empty() ? '\0' : closers_.back();
    const bool follows_dollar = std::exchange(follows_dollar_, false);
    if (std::exchange(is_escaped_, false)) return false;
    if (byte == closer) {
      closers_.pop_back();
    } else if (closer == '\'') {
      return false;
    } else if (byte == '\\') {
      is_escaped_ = true;
    } else if (byte == '"' || byte == '`' || (byte == '\'' && closer != '"')) {
      closers_ += byte;
    } else if ((byte == '(' && (follows_dollar || closer == ')')) ||
               (byte == '{' && follows_dollar)) {
      closers_ += byte == '(' ? ')' : '}';
    } else {
      follows_dollar_ = byte == '$';
      return closers_.empty();
    }
    return false;
  }

  /// What would close all that is still open.
  std::string ending() const { return {closers_.rbegin(), closers_.rend()}; }

 private:
  std::string closers_;
  bool is_escaped_ = false;
  bool follows_dollar_ = false;
};

/// The same words, divided by blanks as the parser wants them.
std::string divided_by_blanks(std::string_view list, std::string_view separators) {
  std::string text;
  Nesting nesting;
  for (std::size_t at = 0; at < list.size(); ++at) {
    const char byte = list[at];
    const bool is_bare = nesting.is_bare(list, at);
    if (is_bare && separators.find(byte) != std::string_view::npos) {
      text += ' ';
    } else if (is_bare && (byte == ' ' || byte == '\t' || byte == '\n')) {
      text += {'\'', byte, '\''};
    } else {
      text += byte;
    }
  }
  return text + nesting.ending();
}

bool push_unmatched_fields(expand::Expander& expander, const syntax::Word& word) {
  expand::Builder builder = expander.builder(expand::Builder::Goal::fields);
  builder.forgo_paths();
  if (!expander.add_parts(word.parts(), builder, expand::Origin::literal)) return false;
  if (!builder.is_only_empty_list()) builder.end_field();
  return true;
}

}  // namespace

bool expand_word_list(Context& context, std::string_view list, std::vector<std::string>& fields) {
  expand::Expander& expander = context.expander;
  const Ref<syntax::Unit> unit = make_ref<syntax::Unit>();
  const std::string text =
      divided_by_blanks(list, context.state.variables.get("IFS").value_or(" \t\n"));
  const auto words = syntax::parse_words(text, unit->arena);
  if (!words)
    return expander.fail({context.name, ": ", list, ": bad word list"}, expand::Severity::command);

  const Restore current_unit(expander.unit, unit.get());
  const ArenaScope temporaries(expander.arena());
  const expand::Expander::FieldList expanded(expander);
  for (const syntax::Word& word : *words) {
    if (!word.may_brace_expand || !context.state.options.has(state::Option::braceexpand)) {
      if (!push_unmatched_fields(expander, word)) return false;
      continue;
    }
    expand::BraceExpansion braces(word, expander.arena());
    if (braces.is_too_large()) return expander.fail({expand::BraceExpansion::refusal});
    while (const syntax::Word* each = braces.next()) {
      if (!push_unmatched_fields(expander, *each)) return false;
    }
  }
  for (const std::string_view field : expanded.so_far()) fields.emplace_back(field);
  return true;
}

}  // namespace spry::builtins
