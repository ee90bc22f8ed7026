// Expands whole words.

#include <algorithm>

#include "base/restore.hpp"
#include "base/stack_guard.hpp"
#include "shell/expand/arithmetic.hpp"
#include "shell/expand/braces.hpp"
#include "shell/expand/expander.hpp"
#include "shell/expand/extended.hpp"
#include "shell/expand/modifiers.hpp"
#include "shell/expand/parameters.hpp"
#include "shell/expand/references.hpp"
#include "shell/expand/tildes.hpp"
#include "shell/syntax/effects.hpp"
#include "sys/error.hpp"

namespace spry::expand {

using syntax::Parameter;
using syntax::Part;
using syntax::PartKind;
using syntax::Word;

namespace {

bool report_paths(Expander& expander, const Builder& builder) {
  if (builder.error() == 0) return expander.reject({"no match: ", builder.unmatched()});
  return expander.fail({"cannot search for file names: ", sys::error_text(builder.error())});
}

/// Whether it gives the same pattern after any substitution.
bool is_repeatable(const Word& word) {
  return std::ranges::all_of(word.parts(), [](const Part& part) {
    return is_literal(part) || part.kind == PartKind::tilde ||
           is_plain(part, Parameter::positional) ||
           (is_plain(part, Parameter::named) && !part.text().ends_with("RANDOM"));
  });
}

/// False too if a word may assign, which could change a pattern.
bool runs_commands_after_pattern(std::span<const Word> words) {
  const auto pattern = std::ranges::find_if(words, &Word::may_glob);
  if (pattern == words.end()) return false;
  bool runs_commands = false;
  for (const Word& word : std::span(pattern + 1, words.end())) {
    const syntax::Effects effects = syntax::effects_of(word.parts());
    if (effects.may_assign) return false;
    runs_commands |= effects.runs_commands;
  }
  return runs_commands;
}

}  // namespace

[[gnu::noinline]] state::Variable& Expander::pin(std::string_view name) {
  return state_.variables.pinned(name, *unit);
}

[[gnu::noinline]] bool Expander::part_text(const Part& part, std::string_view& result) {
  switch (part.kind) {
    case PartKind::literal: result = part.text(); return true;
    case PartKind::parameter: return parameter_text(*this, part, result);
    case PartKind::extended: return extended_text(*this, part, result);
    case PartKind::substitution: return substituter_.substitute(part.body, result);
    case PartKind::input_process:
    case PartKind::output_process:
      return substituter_.substitute_process(part.body, part.kind == PartKind::output_process,
                                             result);
    case PartKind::tilde: result = tilde_text(*this, part); return true;
    case PartKind::arithmetic: break;
  }
  std::int64_t number = 0;
  if (!evaluate(*this, *part.expression, number)) return false;
  result = decimal(number);
  return true;
}

bool Expander::add_part(const Part& part, Builder& builder) {
  if (part.kind == PartKind::parameter) {
    const std::optional<std::string_view> value =
        part.modifier == syntax::Modifier::none ? value_at_hand(state_, part) : std::nullopt;
    if (!value) return add_parameter(*this, part, builder);
    builder.add(*value, origin_of(part));
    return true;
  }
  if (part.kind == PartKind::extended) return add_extended(*this, part, builder);
  std::string_view piece;
  if (!part_text(part, piece)) return false;
  builder.add(piece, part.kind >= PartKind::input_process ? Origin::quoted : origin_of(part));
  return true;
}

bool Expander::add_parts(std::span<const Part> parts, Builder& builder, Origin of_literals) {
  if (stack_is_low()) [[unlikely]] {
    return on_fresh_stack([&] { return add_parts(parts, builder, of_literals); });
  }
  for (const Part& part : parts) {
    if (is_literal(part)) {
      builder.add(part.text(), part.quoted ? Origin::quoted : of_literals);
    } else if (part.kind == PartKind::tilde) {
      add_tilde(*this, part, &part != &parts.back() && (&part)[1].text().starts_with('/'), builder);
    } else if (!add_part(part, builder)) {
      return false;
    }
  }
  return true;
}

[[gnu::noinline]] bool Expander::join(std::span<const Part> parts, std::string_view& result,
                                      Builder::Goal goal) {
  Builder joined = builder(goal);
  if (!add_parts(parts, joined, Origin::literal)) return false;
  result = joined.result();
  return true;
}

[[gnu::noinline]] bool Expander::build_text(std::span<const Part> parts, std::string_view& result) {
  if (parts.size() != 1 || stack_is_low()) return join(parts, result);
  if (parts[0].kind == PartKind::parameter) return parameter_text(*this, parts[0], result);
  return part_text(parts[0], result);
}

[[gnu::noinline]] bool Expander::push_built_fields(const Word& word) {
  Builder fields = builder(Builder::Goal::fields);
  if (word.is_assignment && !state_.rules->tildes_follow_equals) {
    // Its tildes mean something only to a declaration utility.
    for (const Part& part : word.parts()) {
      if (part.kind == PartKind::tilde) {
        fields.add("~", Origin::literal);
        fields.add(part.text(), Origin::literal);
      } else if (!add_parts({&part, 1}, fields, Origin::literal)) {
        return false;
      }
    }
  } else if (!add_parts(word.parts(), fields, Origin::literal)) {
    return false;
  }
  if (!fields.is_only_empty_list() || insists_on_field(word)) fields.end_field();
  return fields.found_paths() || report_paths(*this, fields);
}

[[gnu::noinline]] bool Expander::push_brace_expansion(const Word& word) {
  if (!state_.options.has(state::Option::braceexpand)) return push_built_fields(word);
  BraceExpansion braces(word, arena_);
  if (braces.is_too_large()) return fail({BraceExpansion::refusal});
  while (const Word* each = braces.next()) {
    if (each->count == 1 && is_literal(*each->first) && !each->may_glob) {
      space_.fields.push_back(each->first->text());
      continue;
    }
    // These parts do not last, so nothing is pinned for them.
    for (const Part& part : each->parts()) {
      const bool is_parameter = part.kind == PartKind::parameter || part.kind == PartKind::extended;
      if (is_parameter && part.parameter == Parameter::named && part.variable == nullptr)
        part.variable = &state_.variables.named(part.text());
    }
    if (!push_built_fields(*each)) return false;
  }
  return true;
}

bool Expander::push_fields(const Word& word) {
  switch (shape_of(word)) {
    case Shape::all_parameters:
      for (const std::string_view item : state_.parameters.items())
        space_.fields.push_back(arena_.copy(item));
      return true;
    case Shape::all_elements:
      if (takes_shortcuts() && push_elements(*this, variable(*word.first), space_.fields))
        return true;
      break;

    case Shape::braces: return push_brace_expansion(word);
    default: break;
  }
  std::string_view whole;
  if (is_one_field(word)) {
    if (!text(word, whole)) return false;
  } else if (!peek_field(word, whole)) {
    return push_built_fields(word);
  }
  space_.fields.push_back(arena_.copy(whole));
  return true;
}

/// A pattern without effects is expanded again, once the commands after it have run.
[[gnu::cold]] bool Expander::fields_with_late_paths(Fields first, std::span<const Word> words,
                                                    Fields& result) {
  std::vector<Fields> each(words.size());
  for (const bool is_again : {false, true}) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (is_again && (!words[i].may_glob || !is_repeatable(words[i]))) continue;
      FieldList list(*this);
      if (!list.add(words[i])) return false;
      each[i] = list.finish();
    }
  }
  std::vector<std::string_view> all(first.begin(), first.end());
  for (const Fields fields : each) all.insert(all.end(), fields.begin(), fields.end());
  result = arena_.copy_array(Fields(all));
  return true;
}

[[gnu::noinline]] bool Expander::more_fields(Fields first, std::span<const Word> words,
                                             Fields& result) {
  if (state_.rules->matches_paths_last && runs_commands_after_pattern(words)) [[unlikely]]
    return fields_with_late_paths(first, words, result);
  FieldList list(*this);
  for (const std::string_view& field : first) space_.fields.push_back(field);
  for (const Word& word : words) {
    if (!list.add(word)) return false;
  }
  result = list.finish();
  return true;
}

bool Expander::fields(std::span<const Word> words, Fields& result) {
  // While each word gives one field, they go straight to their places.
  auto* const places = arena_.allocate_array<std::string_view>(words.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Word& word = words[i];
    if (shape_of(word) == Shape::constant) {
      places[i] = word.first->text();
    } else if (is_one_field(word)) {
      if (!text(word, places[i])) return false;
      places[i] = arena_.copy(places[i]);
    } else {
      return more_fields({places, i}, words.subspan(i), result);
    }
  }
  result = {places, words.size()};
  return true;
}

bool Expander::FieldList::add_whole(const Word& word) {
  std::string_view whole;
  if (!expander_.text(word, whole)) return false;
  fields_.push_back(expander_.arena_.copy(whole));
  return true;
}

const pattern::Glob* Expander::pattern(const Word& word, PatternUse use) {
  if (const pattern::Glob* known = known_pattern(word, use)) return known;
  const Restore stars(state_.variables.joins_stars, true);
  std::string_view source;
  if (!join(word.parts(), source, Builder::Goal::pattern)) return nullptr;
  const pattern::GlobOptions options = pattern_options(state_, use);
  if (!std::ranges::all_of(word.parts(), is_literal) || !takes_shortcuts())
    return pattern::Glob::compile(arena_, source, options);
  const pattern::Glob* glob = pattern::Glob::compile(unit->arena, source, options);
  word.patterns = unit->arena.make<KnownPatterns>(options, glob, word.patterns);
  return glob;
}

bool Expander::peek_field(const Word& word, std::string_view& result) {
  if (word.count != 1) return false;
  const Part& part = *word.first;
  if (shape_of(word) == Shape::constant) {
    result = part.text();
    return true;
  }
  if (part.kind != PartKind::parameter || part.modifier != syntax::Modifier::none) return false;
  if (part.parameter == Parameter::named) variable(part);
  const Text value = value_at_hand(state_, part);
  if (!value) return false;
  result = *value;
  return part.quoted || (!result.empty() && !may_be_pattern(result, state_) &&
                         state_.variables.separators().span_of_field(result) == result.size());
}

bool Expander::peek_integer_field(const Word& word, std::int64_t& result) {
  if (word.count != 1) return false;
  const Part& part = *word.first;
  if (is_literal(part)) return parse_canonical(part.text(), result);
  return peek_integer(*this, part, result) &&
         (part.quoted || !state_.variables.separators().splits_integers());
}

}  // namespace spry::expand
