// Expands whole words.

#include <algorithm>

#include "base/stack_guard.hpp"
#include "shell/expand/expander.hpp"
#include "shell/expand/pathnames.hpp"
#include "sys/error.hpp"

namespace spry::expand {

using syntax::Modifier;
using syntax::Parameter;
using syntax::Part;
using syntax::PartKind;
using syntax::Word;

namespace {

bool is_literal(const Part& part) { return part.kind == PartKind::literal; }

bool is_plain(const Part& part, Parameter parameter) {
  return part.kind == PartKind::parameter && part.parameter == parameter &&
         part.modifier == Modifier::none;
}

}  // namespace

Shape Expander::classify(const Word& word) {
  if (word.count == 0) return Shape::constant;
  if (word.count > 1) return Shape::general;
  const Part& part = *word.first;
  if (is_literal(part) && !word.may_glob) return Shape::constant;
  if (is_plain(part, Parameter::named))
    return part.quoted ? Shape::quoted_variable : Shape::variable;
  if (is_plain(part, Parameter::at) && part.quoted) return Shape::all_parameters;
  return part.kind == PartKind::arithmetic ? Shape::arithmetic : Shape::one_part;
}

bool Expander::fail(io::Pieces pieces, Severity severity) {
  io::report(state_, io_, pieces);
  severity_ = severity;
  return false;
}

state::Flow Expander::failure() {
  state_.status = state_.rules->expansion_error_status;
  const bool ends_shell = severity_ == Severity::shell || state_.rules->expansion_errors_exit;
  return ends_shell ? state::Flow::error : state::Flow::abandon;
}

state::Flow Expander::failure_of_command() {
  if (severity_ != Severity::command) return failure();
  state_.status = 1;
  return state::Flow::next;
}

bool Expander::refuse_readonly(const state::Variable& target) {
  return fail({target.name, ": is read only"});
}

std::string_view Expander::decimal(std::int64_t number) { return arena_.copy(Decimal(number)); }

Expander::Text Expander::home_directory(std::string_view user) {
  return user.empty() ? state_.variables.get("HOME") : substituter_.home_directory(user);
}

/// The result does not lie in the workspace.
bool Expander::part_text(const Part& part, std::string_view& result) {
  switch (part.kind) {
    case PartKind::literal: result = part.text(); return true;
    case PartKind::parameter: return parameter_text(part, result);
    case PartKind::substitution: return substituter_.substitute(part.body, result);
    case PartKind::tilde: {
      const Text home = home_directory(part.text());
      result = home ? *home : arena_.copy(concatenate({"~", part.text()}));
      return true;
    }
    case PartKind::arithmetic: break;
  }
  std::int64_t number = 0;
  if (!arithmetic(part, number)) return false;
  result = decimal(number);
  return true;
}

void Expander::add_tilde(const Part& part, bool slash_follows, Builder& builder) {
  Text home = home_directory(part.text());
  if (home && slash_follows && home->ends_with('/')) home->remove_suffix(1);
  if (!home) builder.add("~", Origin::literal);
  builder.add(home.value_or(part.text()), home ? Origin::quoted : Origin::literal);
}

bool Expander::add_part(const Part& part, Builder& builder) {
  if (part.kind == PartKind::parameter) return add_parameter(part, builder);
  std::string_view piece;
  if (!part_text(part, piece)) return false;
  builder.add(piece, part.quoted ? Origin::quoted : Origin::expansion);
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
      add_tilde(part, &part != &parts.back() && (&part)[1].text().starts_with('/'), builder);
    } else if (!add_part(part, builder)) {
      return false;
    }
  }
  return true;
}

bool Expander::join(std::span<const Part> parts, std::string_view& result) {
  Builder builder(Builder::Goal::text, space_, state_, arena_);
  if (!add_parts(parts, builder, Origin::literal)) return false;
  result = builder.result();
  return true;
}

bool Expander::build_text(std::span<const Part> parts, std::string_view& result) {
  return parts.size() == 1 && !stack_is_low() ? part_text(parts[0], result) : join(parts, result);
}

bool Expander::push_fields(const Word& word) {
  std::string_view whole;
  if (shape_of(word) == Shape::all_parameters) {
    for (const std::string_view item : state_.parameters.items()) {
      space_.fields.push_back(arena_.copy(item));
    }
    return true;
  }
  const auto stays_whole = [](const Part& part) {
    return part.quoted && part.parameter != Parameter::at &&
           (part.kind != PartKind::parameter || part.modifier == Modifier::none ||
            part.modifier >= Modifier::remove_shortest_prefix);
  };
  if (std::ranges::all_of(word.parts(), stays_whole)) {
    if (!text(word, whole)) return false;
  } else if (!peek_field(word, whole)) {
    Builder builder(Builder::Goal::fields, space_, state_, arena_);
    if (word.is_assignment) {
      // Its tildes mean something only to a declaration utility.
      for (const Part& part : word.parts()) {
        if (part.kind == PartKind::tilde) {
          builder.add("~", Origin::literal);
          builder.add(part.text(), Origin::literal);
        } else if (!add_parts({&part, 1}, builder, Origin::literal)) {
          return false;
        }
      }
    } else if (!add_parts(word.parts(), builder, Origin::literal)) {
      return false;
    }
    builder.end_field();
    return builder.error() == 0 ||
           fail({"cannot search for file names: ", sys::error_text(builder.error())});
  }
  space_.fields.push_back(arena_.copy(whole));
  return true;
}

bool Expander::FieldList::add_whole(const Word& word) {
  std::string_view whole;
  if (!expander_.text(word, whole)) return false;
  fields_.push_back(expander_.arena_.copy(whole));
  return true;
}

const pattern::Glob* Expander::pattern(const Word& word) {
  if (const pattern::Glob* known = known_pattern(word)) return known;
  Builder builder(Builder::Goal::pattern, space_, state_, arena_);
  if (!add_parts(word.parts(), builder, Origin::literal)) return nullptr;
  const bool utf8 = state_.variables.is_utf8();
  if (!std::ranges::all_of(word.parts(), is_literal)) {
    return pattern::Glob::compile(arena_, builder.result(), utf8);
  }
  if (word.compiled == nullptr) word.compiled = unit->arena.make<KnownPatterns>();
  const pattern::Glob* glob = pattern::Glob::compile(unit->arena, builder.result(), utf8);
  static_cast<KnownPatterns*>(word.compiled)->by_utf8[utf8 ? 1 : 0] = glob;
  return glob;
}

bool Expander::peek_field(const Word& word, std::string_view& result) {
  if (word.count != 1) return false;
  const Part& part = *word.first;
  if (shape_of(word) == Shape::constant) {
    result = part.text();
    return true;
  }
  if (!is_plain(part, Parameter::named) && !is_plain(part, Parameter::positional)) return false;
  const Text value = parameter_value(part);
  if (!value) return false;
  result = *value;
  return part.quoted || (!result.empty() && !has_wildcard(result) &&
                         state_.variables.separators().span_of_field(result) == result.size());
}

bool Expander::peek_integer_field(const Word& word, std::int64_t& result) {
  if (word.count != 1) return false;
  const Part& part = *word.first;
  if (is_literal(part)) return parse_canonical(part.text(), result);
  return peek_integer(part, result) &&
         (part.quoted || !state_.variables.separators().splits_integers());
}

}  // namespace spry::expand
