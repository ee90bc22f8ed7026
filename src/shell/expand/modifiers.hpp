#pragma once

#include "shell/expand/expander.hpp"

/// The families of modifier in a ${ }.
namespace spry::expand {

inline bool is_between(syntax::Modifier modifier, syntax::Modifier first, syntax::Modifier last) {
  return modifier >= first && modifier <= last;
}

inline bool tests_presence(syntax::Modifier modifier) {
  using enum syntax::Modifier;
  return is_between(modifier, use_default, use_alternative_unless_empty);
}

inline bool is_default(syntax::Modifier modifier) {
  using enum syntax::Modifier;
  return is_between(modifier, use_default, use_default_if_empty);
}

inline bool assigns_default(syntax::Modifier modifier) {
  using enum syntax::Modifier;
  return is_between(modifier, assign_default, assign_default_if_empty);
}

inline bool is_failure(syntax::Modifier modifier) {
  using enum syntax::Modifier;
  return is_between(modifier, fail, fail_if_empty);
}

inline bool is_alternative(syntax::Modifier modifier) {
  using enum syntax::Modifier;
  return is_between(modifier, use_alternative, use_alternative_unless_empty);
}

inline bool has_colon(syntax::Modifier modifier) {
  using enum syntax::Modifier;
  return modifier == use_default_if_empty || modifier == assign_default_if_empty ||
         modifier == fail_if_empty || modifier == use_alternative_unless_empty;
}

inline bool is_missing(syntax::Modifier modifier, Text value) {
  return !value || (has_colon(modifier) && value->empty());
}

inline bool trims(syntax::Modifier modifier) {
  using enum syntax::Modifier;
  return is_between(modifier, remove_shortest_prefix, remove_longest_suffix);
}

inline bool replaces(syntax::Modifier modifier) {
  using enum syntax::Modifier;
  return is_between(modifier, replace_first, replace_suffix);
}

inline Origin origin_of(const syntax::Part& part) {
  return part.quoted ? Origin::quoted : Origin::expansion;
}

/// Texts that a modifier changes, each in its place. What it makes anew goes in the arena.
using Items = std::span<std::string_view>;

/// ${v#p} and its kin. The result is a part of `text`, or of a copy if the pattern may assign.
bool trim(Expander& expander, syntax::Modifier modifier, const syntax::Word& pattern,
          std::string_view& text);
bool trim_each(Expander& expander, syntax::Modifier modifier, const syntax::Word& pattern,
               Items items);

/// ${v/p/r} and its kin.
bool replace_in_each(Expander& expander, syntax::Modifier modifier, const syntax::Extended& form,
                     Items items);

/// ${v^p} and its kin. A null `pattern` matches every character.
bool change_case_of_each(Expander& expander, syntax::Modifier modifier, const syntax::Word* pattern,
                         Items items);

}  // namespace spry::expand
