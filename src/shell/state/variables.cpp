#include "shell/state/variables.hpp"

#include <algorithm>

#include "sys/preload.hpp"

namespace spry::state {
namespace {

constexpr Variable::Attributes assigned_indirectly =
    Variable::array | Variable::nameref | Variable::any_case | Variable::computed;

/// No script can name it. It is set while GLOBIGNORE is as it was inherited.
constexpr std::string_view dormant_ignores = "GLOBIGNORE inherited";

}  // namespace

Variables::Variables(Settings& settings) : settings_(settings), ifs_(&named("IFS")) {
  using Role = Variable::Role;
  give_role("IFS", Role::separators);
  give_role("PATH", Role::path);
  give_role("OPTIND", Role::getopts);
  give_role("POSIXLY_CORRECT", Role::posix);
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) give_role(name, Role::locale);
  for (const char* name : {"SPRY_DISABLE", "SH_DISABLE_VFORK", "LD_PRELOAD"}) {
    give_role(name, Role::shortcuts);
  }
  (*this)["LINENO"].attributes_ = Variable::computed;
}

Variables::~Variables() {
  table_.for_each([](Variable& variable) {
    drop_entry(variable);
    variable.compound_ = {};  // A nameref must go before its target.
  });
}

void Variables::give_role(std::string_view name, Variable::Role role) {
  Variable& variable = (*this)[name];
  variable.role_ = role;
  variable.attributes_ = Variable::has_role;
}

void Variables::tie_options() {
  for (const char* name : {"GLOBIGNORE", "IGNOREEOF"}) {
    Variable& variable = (*this)[name];
    prepare_change(variable);
    variable.role_ = Variable::Role::option;
    variable.attributes_ |= Variable::has_role;
  }
  if (get("GLOBIGNORE")) set_default((*this)[dormant_ignores], "");
}

std::string_view Variables::ignored_paths() {
  const std::string_view list = get("GLOBIGNORE").value_or("");
  return list.empty() || get(dormant_ignores) ? "" : list;
}

void Variables::follow_option_variable(const Variable& variable) {
  if (variable.role_ != Variable::Role::option || !settings_.rules->has_special_variables) return;
  if (variable.name == "IGNOREEOF") {
    settings_.options.set(Option::ignoreeof, variable.is_set());
  } else if (!variable.is_set() || !variable.value_.text().empty()) {
    settings_.options.set(Shopt::dotglob, variable.is_set());
    unset((*this)[dormant_ignores]);
  }
}

std::optional<std::string_view> Variables::get(std::string_view name) {
  const Variable* variable = table_.find(name);
  const Value* value = variable != nullptr ? value_of(*variable) : nullptr;
  if (value == nullptr) return std::nullopt;
  return value->text();
}

void Variables::make_computed(Variable& variable, std::uint8_t which,
                              Variable::Attributes attributes) {
  prepare_change(variable);
  variable.value_.unset();
  variable.special_ = which;
  variable.attributes_ |= Variable::computed | attributes;
}

const Value* Variables::computed_value(const Variable& variable) {
  if (variable.special_ == 0) {
    scratch_.set(std::int64_t{settings_.line});
  } else {
    computer_->compute(variable.special_, scratch_);
  }
  return &scratch_;
}

/// Otherwise the variable is now an ordinary one.
bool Variables::is_taken_by_computer(Variable& variable, std::string_view subscript,
                                     std::string_view text) {
  if (!variable.has(Variable::computed) || variable.is_readonly()) return false;
  if (variable.special_ == 0) return settings_.rules->line_number_ignores_assignment;
  if (computer_->take(variable.special_, subscript, text)) return true;
  prepare_change(variable);
  variable.attributes_ &= ~Variable::computed;
  return false;
}

void Variables::follow_posix_variable(bool is_set) {
  if (computer_) computer_->set_posix_mode(is_set);
}

void Variables::save(Variable& variable, std::vector<Saved>& stack) {
  Saved& saved = stack.emplace_back();
  saved.variable = &variable;
  saved.saved_at_depth = variable.saved_at_depth_;
  saved.hidden = variable.hidden_;
  variable.value_.lend_to(saved.value);
  if (variable.attributes_ == 0) return;
  saved.compound = variable.compound_;
  saved.attributes = variable.attributes_;
}

void Variables::restore(Saved& saved) {
  Variable& variable = *saved.variable;
  const bool had_attributes = variable.attributes_ != 0;
  variable.value_.take_back(saved.value);
  variable.hidden_ = saved.hidden;
  if (!had_attributes && saved.attributes == 0) return;
  variable.compound_ = std::move(saved.compound);
  variable.attributes_ = saved.attributes;
  invalidate_dependents(variable);
}

void Variables::prepare_change(Variable& variable) {
  if (variable.saved_at_depth_ != depth_) {
    save(variable, journal_);
    variable.saved_at_depth_ = depth_;
  }
  if (variable.attributes_ != 0) invalidate_dependents(variable);
}

bool Variables::prepare_assignment(Variable& variable) {
  if (variable.is_readonly()) return false;
  prepare_change(variable);
  variable.attributes_ &= ~Variable::declared;
  if (settings_.options.has(Option::allexport) && is_name(variable.name)) mark_exported(variable);
  reset_dependent_settings(variable);
  if (variable.role_ == Variable::Role::posix) follow_posix_variable(true);
  return true;
}

void Variables::invalidate_dependents(Variable& variable) {
  if (variable.is_listed_for_export_) {
    drop_entry(variable);
    environment_is_stale_ = true;
  }
  switch (variable.role_) {
    case Variable::Role::locale: locale_is_stale_ = true; [[fallthrough]];
    case Variable::Role::separators: separators_are_stale_ = true; break;
    case Variable::Role::shortcuts: shortcuts_are_stale_ = true; break;
    default: break;
  }
}

void Variables::reset_dependent_settings(const Variable& variable) {
  if (variable.role_ == Variable::Role::path) forget_locations();
  if (variable.role_ != Variable::Role::getopts) return;
  settings_.parameters.cursor = {.index = 0};
  if (!computer_) return;
  Variable& place = getopts_place();
  prepare_change(place);
  place.value_.unset();
}

bool Variables::assign_with_care(Variable& variable, std::string_view text) {
  if (variable.has(assigned_indirectly)) return assign_indirectly(variable, text, false);
  if (!prepare_assignment(variable)) return false;
  variable.value_.set(text);
  follow_option_variable(variable);
  return true;
}

bool Variables::assign_with_care(Variable& variable, std::int64_t integer) {
  if (variable.has(assigned_indirectly))
    return assign_indirectly(variable, Decimal(integer), false);
  if (!prepare_assignment(variable)) return false;
  variable.value_.set(integer);
  follow_option_variable(variable);
  return true;
}

bool Variables::append(Variable& variable, std::string_view more) {
  if (!is_plain(variable)) {
    if (variable.has(assigned_indirectly)) return assign_indirectly(variable, more, true);
    if (!prepare_assignment(variable)) return false;
  }
  variable.value_.append(more);
  if (variable.attributes_ != 0) follow_option_variable(variable);
  return true;
}

void Variables::set_default(Variable& variable, std::string_view text) {
  if (variable.value_.is_set()) return;
  prepare_change(variable);
  variable.value_.borrow(text);
}

bool Variables::unset(Variable& variable) {
  if (variable.is_readonly()) return false;
  if (!variable.exists() && variable.role_ != Variable::Role::option) return true;
  prepare_change(variable);
  const bool are_separate = settings_.rules->locals_are_separate;
  if (are_separate && variable.is_local() && !is_own_local(variable) &&
      (is_temporary(variable) || !settings_.options.has(Shopt::localvar_unset))) {
    uncover(variable);
    return true;
  }
  variable.value_.unset();
  variable.compound_ = {};
  // A local stays exported: in dash always, in bash if it took over a temporary assignment.
  variable.attributes_ &= Variable::has_role | Variable::exported;
  if (are_separate ? !hides_temporary(variable) : !variable.is_local())
    variable.attributes_ &= Variable::has_role;
  follow_restored(variable);
  return true;
}

void Variables::mark_exported(Variable& variable) {
  if (variable.is_exported()) return;
  prepare_change(variable);
  list_for_export(variable);
}

void Variables::list_for_export(Variable& variable) {
  if (!variable.is_listed_for_export_) listed_for_export_.push_back(&variable);
  variable.is_listed_for_export_ = true;
  variable.attributes_ |= Variable::exported;
  environment_is_stale_ = true;
}

void Variables::mark_readonly(Variable& variable) {
  prepare_change(variable);
  variable.attributes_ |= Variable::readonly;
}

void Variables::leave_subshell(Mark mark) {
  if (!element_journal_.empty()) [[unlikely]]
    restore_elements();
  if (!hidden_journal_.empty()) [[unlikely]]
    restore_hidden();
  joins_stars = mark.joins_stars;
  for (; journal_.size() > mark.journal; journal_.pop_back()) {
    Saved& saved = journal_.back();
    restore(saved);
    saved.variable->saved_at_depth_ = saved.saved_at_depth;
  }
  --depth_;
}

void Variables::sweep(std::size_t spared) {
  const auto is_swept = NameTable<Variable>::is_swept;
  table_.sweep(
      spared, [](const Variable& variable) { return !variable.exists(); },
      [&] {
        // These names are younger than the innermost subshell, so it has nothing to put back.
        std::erase_if(journal_, [&](const Saved& saved) { return is_swept(saved.variable); });
        std::erase_if(listed_for_export_, is_swept);
      });
}

std::vector<const Variable*> Variables::sorted() const {
  return table_.sorted(
      [](const Variable& variable) { return variable.exists() && is_name(variable.name); });
}

void Variables::refresh_separators() {
  const bool utf8 = is_utf8();
  const Value* value = value_of(*ifs_);
  if (value != nullptr && value != &ifs_->value_) {
    indirect_separators_.set(value->text());
    value = &indirect_separators_;
  }
  separators_.assign(value != nullptr ? value->text() : " \t\n", utf8,
                     settings_.rules->knows_rare_spaces);
  separators_are_stale_ = false;
}

void Variables::refresh_locale() {
  std::string_view locale;
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    if (locale.empty()) locale = get(name).value_or("");
  }
  locale = locale.substr(0, locale.find('@'));
  const std::string_view charset = locale.substr(locale.find('.') + 1);
  utf8_ = charset == "UTF-8" || charset == "utf8" || charset == "utf-8" || charset == "UTF8";
  locale_is_stale_ = false;
}

void Variables::refresh_shortcuts() {
  shortcuts_ = {};
  if (trusts_environment) shortcuts_.disable(get("SPRY_DISABLE").value_or(""));
  if (get("SH_DISABLE_VFORK")) shortcuts_.vfork = false;
  // A preloaded library, such as fakeroot's, must see what the utilities do.
  const char* preloaded = exported_text("LD_PRELOAD");
  if (!trusts_environment || (preloaded != nullptr && sys::may_watch_files(preloaded))) {
    shortcuts_.utilities = shortcuts_.nested = false;
  }
  shortcuts_are_stale_ = false;
}

}  // namespace spry::state
