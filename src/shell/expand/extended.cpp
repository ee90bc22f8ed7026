#include "shell/expand/extended.hpp"

#include "shell/expand/assignments.hpp"
#include "shell/expand/parameters.hpp"
#include "shell/expand/subject.hpp"

namespace spry::expand {
namespace {

using syntax::Modifier;
using Indirection = syntax::Extended::Indirection;

/// One ${ }, from its parameter to its result.
class Expansion {
 public:
  Expansion(Expander& expander, const syntax::Part& part) : expander_(expander), part_(part) {}

  bool run() {
    if (part_.kind == syntax::PartKind::extended) return run(*part_.extended);
    syntax::Extended form;
    form.operand = part_.operand;
    return run(form);
  }

  bool text(std::string_view& result) {
    if (chosen_word_ != nullptr) return operand_text(expander_, part_, *chosen_word_, result);
    result = subject_.is_list() ? joined() : subject_.text.value_or("");
    return true;
  }

  bool add_to(Builder& builder) {
    if (chosen_word_ != nullptr) return add_operand(expander_, part_, *chosen_word_, builder);
    if (!subject_.is_list()) {
      builder.add(subject_.text.value_or(""), origin_of(part_));
    } else if (builder.goal() == Builder::Goal::fields &&
               (subject_.kind == Subject::Kind::at || !part_.quoted)) {
      add_fields(builder);
    } else {
      is_in_pattern_ = builder.goal() > Builder::Goal::fields;
      builder.add(joined(), origin_of(part_));
    }
    return true;
  }

 private:
  bool run(const syntax::Extended& form) {
    const Modifier modifier = part_.modifier;
    if (!find_subject(expander_, part_, form, subject_)) return false;
    if (tests_presence(modifier)) return test_presence(form);
    if (modifier == Modifier::length) return measure(form);
    if (!subject_.is_list() && !subject_.text && !describes_array(form) &&
        !allow_unset(expander_, part_))
      return false;
    if (modifier == Modifier::none) return true;
    if (modifier == Modifier::slice) return take_slice(expander_, part_, subject_);
    if (modifier == Modifier::transform) return transform(expander_, form, subject_);
    return change_items(form);
  }

  /// Then any element will do for `set -u`.
  bool describes_array(const syntax::Extended& form) const {
    return (form.transform == 'a' || form.transform == 'A') &&
           subject_.source.variable != nullptr && count_elements(*subject_.source.variable) > 0;
  }

  bool change_items(const syntax::Extended& form) {
    const Modifier modifier = part_.modifier;
    const bool has_effects =
        may_assign(*form.operand) || (form.replacement != nullptr && may_assign(*form.replacement));
    if (subject_.text && has_effects) subject_.text = expander_.arena().copy(*subject_.text);
    const Items items = items_of(expander_, subject_);
    if (items.empty()) return true;
    if (trims(modifier)) return trim_each(expander_, modifier, *form.operand, items);
    if (replaces(modifier)) return replace_in_each(expander_, modifier, form, items);
    return change_case_of_each(expander_, modifier, form.operand, items);
  }

  bool measure(const syntax::Extended& form) {
    const state::Variable* variable = subject_.source.variable;
    if (form.subscript != nullptr && variable != nullptr) {
      const bool has_elements = variable->is_array() && variable->is_set();
      if (!has_elements && expander_.state().options.has(state::Option::nounset))
        return expander_.reject({part_.text(), ": unbound variable"});
      if (has_elements && subject_.source.index < 0)
        return expander_.reject({name_of(part_), ": bad array subscript"});
    } else if (!subject_.is_list() && !subject_.text && !allow_unset(expander_, part_)) {
      return false;
    }
    std::int64_t length = 0;
    if (subject_.is_list()) {
      length = variable != nullptr ? static_cast<std::int64_t>(count_elements(*variable))
                                   : std::ssize(expander_.state().parameters.items());
    } else if (subject_.text) {
      length = length_of(expander_, *subject_.text, owner_of(subject_));
    }
    become_text(expander_.decimal(length));
    return true;
  }

  bool is_absent() {
    if (!subject_.is_list()) return is_missing(part_.modifier, subject_.text);
    const Items items = items_of(expander_, subject_);
    if (items.empty() || !has_colon(part_.modifier)) return items.empty();
    const bool is_joined_by_nothing =
        subject_.kind == Subject::Kind::star && part_.quoted && separator().empty();
    return (items.size() == 1 || is_joined_by_nothing) && joined().empty();
  }

  bool test_presence(const syntax::Extended& form) {
    const Modifier modifier = part_.modifier;
    const bool absent = is_absent();
    if (absent ? is_default(modifier) : is_alternative(modifier)) {
      chosen_word_ = form.operand;
      return true;
    }
    if (!absent || is_alternative(modifier)) return true;
    if (is_failure(modifier)) return fail_as_asked(expander_, part_, *form.operand);
    Reference target = subject_.source;
    if (target.variable == nullptr) return refuse_to_assign(expander_, part_);
    std::string_view value;
    if (!operand_text(expander_, part_, *form.operand, value)) return false;
    if (!assign_text(expander_, target, value)) return expander_.fail_line();
    if (target.kind == Reference::Kind::every) target.kind = Reference::Kind::key;
    become_text(text_of(expander_, target).value_or(""));
    return true;
  }

  void become_text(std::string_view text) {
    subject_.kind = Subject::Kind::text;
    subject_.text = text;
  }

  std::string_view separator() const { return expander_.state().variables.separators().joiner(); }

  Indirection indirection() const {
    return part_.kind == syntax::PartKind::extended ? part_.extended->indirection
                                                    : Indirection::none;
  }

  bool is_whole_array() const {
    return subject_.source.variable != nullptr && indirection() != Indirection::keys &&
           part_.modifier < Modifier::remove_shortest_prefix;
  }

  /// bash joins some lists that it has made or changed as it does "$*", and others only in quotes.
  bool at_uses_separator() const {
    if (part_.is_tested || part_.is_in_document || is_in_pattern_ || separator().empty())
      return false;
    const Modifier modifier = part_.modifier;
    if (trims(modifier) || modifier == Modifier::transform ||
        indirection() == Indirection::names_at)
      return true;
    return part_.quoted && (modifier >= Modifier::slice || indirection() == Indirection::keys);
  }

  bool star_uses_separator() const {
    return !part_.is_in_document || is_whole_array() || indirection() == Indirection::names_star ||
           is_between(part_.modifier, Modifier::replace_first, Modifier::toggle_all);
  }

  std::string_view joined() {
    const bool uses_separator =
        subject_.kind == Subject::Kind::star ? star_uses_separator() : at_uses_separator();
    return join_items(expander_, items_of(expander_, subject_), uses_separator ? separator() : " ");
  }

  void add_fields(Builder& builder) {
    const Items items = items_of(expander_, subject_);
    const bool is_star = subject_.kind == Subject::Kind::star;
    if (part_.quoted && items.empty()) builder.note_empty_list();
    if (separator().empty() && is_star && expander_.state().variables.joins_stars) {
      builder.add_joined(items, "", is_whole_array() ? Origin::quoted : Origin::expansion);
    } else if (separator().empty() && is_star && indirection() >= Indirection::keys) {
      builder.add_joined(items, indirection() == Indirection::keys ? " " : "", Origin::expansion);
    } else if (part_.quoted || separator().empty()) {
      builder.add_fields(items, origin_of(part_));
    } else if (builder.is_in_operand && !is_star && separator() != " ") {
      // Only the spaces that join them can split.
      for (const std::string_view& item : items) {
        if (&item != items.data()) builder.add(" ", Origin::expansion);
        builder.add(item, Origin::quoted);
      }
    } else {
      // So an empty item gives a field where the separator is not white space.
      builder.add_joined(items, separator(), Origin::expansion);
    }
  }

  Expander& expander_;
  const syntax::Part& part_;
  Subject subject_;
  bool is_in_pattern_ = false;                 // Or in a replacement.
  const syntax::Word* chosen_word_ = nullptr;  // The default or alternative, if it is the result.
};

[[gnu::noinline]] bool text_of_any(Expander& expander, const syntax::Part& part,
                                   std::string_view& result) {
  Expansion expansion(expander, part);
  return expansion.run() && expansion.text(result);
}

[[gnu::noinline]] bool element_text(Expander& expander, const syntax::Part& part,
                                    std::string_view& result) {
  Reference element;
  if (!locate(expander, expander.variable(part), *part.extended->subscript, element)) return false;
  Text text;
  if (!read_text(expander, element, text)) return false;
  result = text.value_or("");
  return text || allow_unset(expander, part);
}

}  // namespace

bool extended_text(Expander& expander, const syntax::Part& part, std::string_view& result) {
  if (part.modifier == Modifier::slice && peek_slice(expander, part, result)) return true;
  if (is_plain_element(part)) return element_text(expander, part, result);
  return text_of_any(expander, part, result);
}

bool add_extended(Expander& expander, const syntax::Part& part, Builder& builder) {
  if (std::string_view text; is_plain_element(part)) {
    if (!element_text(expander, part, text)) return false;
    builder.add(text, origin_of(part));
    return true;
  }
  Expansion expansion(expander, part);
  return expansion.run() && expansion.add_to(builder);
}

bool peek_size(Expander& expander, const syntax::Part& part, std::int64_t& result) {
  const syntax::Subscript* subscript = direct_subscript(part);
  if (part.modifier != Modifier::length || subscript == nullptr ||
      subscript->kind == syntax::Subscript::Kind::element) {
    return false;
  }
  const state::Variable& array = array_of(expander, expander.variable(part));
  result = static_cast<std::int64_t>(count_elements(array));
  return array.is_array() && array.is_set();
}

}  // namespace spry::expand
