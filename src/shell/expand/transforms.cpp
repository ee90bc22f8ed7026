// ${v@Q} and the other transforms.

#include <algorithm>

#include "base/quoting.hpp"
#include "base/restore.hpp"
#include "shell/expand/subject.hpp"
#include "shell/state/declarations.hpp"
#include "shell/syntax/fragments.hpp"

namespace spry::expand {
namespace {

using syntax::Modifier;

std::string_view reusable(Expander& expander, std::string_view text) {
  Buffer& quoted = expander.workspace().pattern;
  quoted.clear();
  append_quoted_as(Quoting::reusable, quoted, text, expander.state().variables.is_utf8());
  return expander.arena().copy(quoted.view());
}

/// What `text` means inside $'...'.
std::string_view unescaped(Expander& expander, std::string_view text) {
  if (text.find('\\') == std::string_view::npos) return text;
  std::string source = "$'";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_escape = text[i] == '\\' && i + 1 < text.size();
    if (is_escape) source += text[i++];
    if (!is_escape && (text[i] == '\'' || text[i] == '\\')) source += '\\';
    source += text[i];
  }
  source += '\'';
  const auto words = syntax::parse_words(source, expander.arena());
  return words && words->size() == 1 ? words->front().first->text() : text;
}

bool expand_as_prompt(Expander& expander, const syntax::Extended& form, std::string_view& text) {
  Nesting& nesting = expander.nesting();
  nesting.prompt_is_too_deep = nesting.depth >= Nesting::deepest;
  if (nesting.prompt_is_too_deep)
    return expander.fail({form.source, ": prompts nested more than 1024 deep"});
  const Restore deeper(nesting.depth, nesting.depth + 1);
  text = expander.substituter().expand_prompt(expander.arena().copy(text));
  return !nesting.prompt_is_too_deep;
}

void become_list(Expander& expander, Subject& subject, Fields items) {
  const Items copies = expander.arena().copy_array(items);
  for (std::string_view& item : copies) item = expander.arena().copy(item);
  subject.items = copies;
}

void to_attributes(Expander& expander, Subject& subject) {
  const state::Variable* variable = subject.source.variable;
  const std::string_view letters =
      variable != nullptr ? expander.arena().copy(state::attribute_letters(*variable)) : "";
  for (std::string_view& item : items_of(expander, subject)) item = letters;
  if (!subject.is_list()) {
    subject.text = letters;
  } else if (!letters.empty() && !variable->is_set()) {
    become_list(expander, subject, {&letters, 1});
  }
}

/// bash makes one text of a command, and then splits it.
bool splits_at_spaces(Expander& expander) {
  const state::Separators& separators = expander.state().variables.separators();
  return separators.empty() || separators.match(" ").kind != state::Separators::Kind::none;
}

void to_set_command(Expander& expander, Subject& subject) {
  std::vector<std::string_view> words = {"set", "--"};
  for (const std::string_view item : items_of(expander, subject))
    words.push_back(reusable(expander, item));
  if (words.size() == 2) return;
  if (subject.kind == Subject::Kind::at && splits_at_spaces(expander))
    return become_list(expander, subject, words);
  (*subject.items)[0] = expander.arena().copy(concatenate({"set -- ", words[2]}));
  std::copy(words.begin() + 3, words.end(), subject.items->begin() + 1);
}

void to_declaration(Expander& expander, Subject& subject) {
  state::Variable& variable = *subject.source.variable;
  const std::string options = "-" + state::attribute_letters(variable);
  const bool is_whole_array = subject.is_list() && variable.is_array();
  Buffer binding;
  if (is_whole_array) {
    state::append_binding(binding, expander.state().variables, variable);
  } else if (const Items value = items_of(expander, subject); !value.empty()) {
    binding.append(concatenate({variable.name, "=", reusable(expander, value[0])}));
  } else if (options.size() > 1) {
    binding.append(variable.name);
  } else {
    return;
  }
  const std::string_view words[] = {"declare", options, binding.view()};
  if (is_whole_array && subject.kind == Subject::Kind::at && splits_at_spaces(expander))
    return become_list(expander, subject, words);
  subject.kind = Subject::Kind::text;
  subject.text = expander.arena().copy(
      options.size() > 1 ? concatenate({words[0], " ", options, " ", words[2]}) : binding.view());
}

void to_quoted_pairs(Expander& expander, Subject& subject) {
  Buffer pairs;
  if (count_elements(*subject.source.variable) == 0) return;
  state::append_array_pairs(pairs, expander.state().variables, *subject.source.variable);
  const std::string_view text = pairs.view();
  become_list(expander, subject, {&text, 1});
}

void to_pairs(Expander& expander, Subject& subject) {
  const Items values = items_of(expander, subject);
  std::vector<std::string_view> pairs;
  for (const std::string_view key : keys_of(expander, *subject.source.variable))
    pairs.insert(pairs.end(), {key, values[pairs.size() / 2]});
  subject.items = expander.arena().copy_array<std::string_view>(pairs);
}

/// For the letters that change each item on its own.
bool transform_each(Expander& expander, const syntax::Extended& form, Items items) {
  switch (form.transform) {
    case 'U': return change_case_of_each(expander, Modifier::upper_all, nullptr, items);
    case 'u': return change_case_of_each(expander, Modifier::upper_first, nullptr, items);
    case 'L': return change_case_of_each(expander, Modifier::lower_all, nullptr, items);
    case 'E':
      for (std::string_view& item : items) item = unescaped(expander, item);
      return true;
    case 'P':
      return std::ranges::all_of(
          items, [&](std::string_view& item) { return expand_as_prompt(expander, form, item); });
    case 'Q':
    case 'K':
    case 'k':
      for (std::string_view& item : items) item = reusable(expander, item);
      return true;
    default:
      return items.empty() || expander.fail({form.source, ": bad substitution"}, Severity::shell);
  }
}

}  // namespace

bool transform(Expander& expander, const syntax::Extended& form, Subject& subject) {
  const state::Variable* variable = subject.source.variable;
  const bool is_whole_array = subject.is_list() && variable != nullptr && variable->is_array();
  if (form.transform == 'a') {
    to_attributes(expander, subject);
  } else if (form.transform == 'A' && variable != nullptr) {
    to_declaration(expander, subject);
  } else if (form.transform == 'A') {
    subject.is_list() ? to_set_command(expander, subject) : subject.text.reset();
  } else if (form.transform == 'K' && is_whole_array) {
    to_quoted_pairs(expander, subject);
  } else if (form.transform == 'k' && is_whole_array) {
    to_pairs(expander, subject);
  } else {
    return transform_each(expander, form, items_of(expander, subject));
  }
  return true;
}

}  // namespace spry::expand
