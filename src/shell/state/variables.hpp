#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/name_table.hpp"
#include "shell/state/computed.hpp"
#include "shell/state/separators.hpp"
#include "shell/state/settings.hpp"
#include "shell/state/shortcuts.hpp"
#include "shell/state/variable.hpp"

namespace spry::state {

/// All variables, their scopes, and the journal that undoes a subshell's changes to them.
/// A function that returns bool gives false, and changes nothing, for a read-only variable.
class Variables {
 public:
  /// bash takes a longer chain of namerefs for a circle.
  static constexpr int longest_chain = 8;

  explicit Variables(Settings& settings);
  Variables(const Variables&) = delete;
  Variables& operator=(const Variables&) = delete;
  ~Variables();

  /// Takes the exported variables from `environment`, which must stay valid.
  void import(char** environment);

  /// Takes also the entries that have no valid name, to pass them on.
  void import_foreign();

  /// Leaves only what a new shell would find in its environment, until the subshell ends.
  void hide_uninherited(bool keeps_foreign);

  /// The Computer stays for good, and a later one is not needed.
  Computer* computer() const { return computer_.get(); }
  void set_computer(std::unique_ptr<Computer> computer) { computer_ = std::move(computer); }
  void make_computed(Variable& variable, std::uint8_t which, Variable::Attributes attributes);

  /// From now on GLOBIGNORE sets dotglob, and IGNOREEOF ignoreeof.
  void tie_options();

  /// GLOBIGNORE, unless it only came with the environment.
  std::string_view ignored_paths();

  /// The slot for a name of the shell's own. It is valid for good, and so is never freed.
  Variable& operator[](std::string_view name) {
    Variable& variable = named(name);
    variable.pin_for_good();
    return variable;
  }

  /// The slot for a name that the script gives. It is valid until the running command ends.
  Variable& named(std::string_view name) { return table_.intern(name); }

  /// The slot for a name in a tree, or in what is compiled from one. It is valid while `unit` is.
  template <typename Unit>
  Variable& pinned(std::string_view name, Unit& unit) {
    Variable& variable = named(name);
    unit.pins.add(variable, unit.arena);
    return variable;
  }

  /// Null if there is no slot, and so no such variable.
  Variable* find(std::string_view name) const { return table_.find(name); }

  /// Follows namerefs, and brings a computed array up to date.
  Resolved resolve(Variable& variable) {
    if (!variable.has(Variable::nameref | Variable::computed)) return {&variable, {}};
    const Reference* reference = variable.reference();
    if (reference != nullptr && !reference->target().has(Variable::nameref | Variable::computed)) {
      return {&reference->target(), reference->subscript()};
    }
    return resolve_slowly(variable);
  }

  /// What `$name` gives; null if unset. Unlike Variable::value, this knows computed variables,
  /// element 0 of an array and namerefs, but not one to an element whose subscript needs
  /// evaluating. For those kinds the result is valid only until the next call.
  const Value* value_of(const Variable& variable) {
    if (variable.value_.is_set()) return &variable.value_;
    return variable.attributes_ != 0 ? indirect_value(variable) : nullptr;
  }

  std::optional<std::string_view> get(std::string_view name);

  /// `content` is text or an integer. This and `append` follow namerefs, give an array's element 0
  /// and convert case. Evaluating text for Variable::integer, or a subscript, is for the caller.
  template <typename Content>
  bool assign(Variable& variable, Content content) {
    return try_assign(variable, content) || assign_with_care(variable, content);
  }

  /// Assigns only if nothing more than storing is needed.
  template <typename Content>
  bool try_assign(Variable& variable, Content content) {
    if (!is_plain(variable, std::is_integral_v<Content> ? Variable::integer : 0)) [[unlikely]]
      return false;
    variable.value_.set(content);
    return true;
  }

  /// `more` must not be a part of the variable's own value.
  bool append(Variable& variable, std::string_view more);

  // Arrays. These take a variable that has been resolved. A scalar becomes an indexed array, with
  // its value at 0. An index is not negative; a key is only for an associative array.

  bool assign_element(Variable& variable, std::int64_t index, Element element) {
    if (!is_own_array(variable, Variable::indexed)) [[unlikely]]
      return assign_element_with_care(variable, index, std::move(element));
    variable.compound_if<IndexedArray>(Variable::indexed)->set(index, std::move(element));
    return true;
  }
  bool assign_element(Variable& variable, std::string_view key, Element element);

  /// `a[i]+=more`.
  bool extend_element(Variable& variable, std::int64_t index, std::string_view more);
  bool extend_element(Variable& variable, std::string_view key, std::string_view more);

  bool unset_element(Variable& variable, std::int64_t index);
  bool unset_element(Variable& variable, std::string_view key);

  /// `a+=()`: makes it an array that is set. It is indexed unless it is associative already.
  bool make_array(Variable& variable);

  /// `a=()`.
  bool clear_array(Variable& variable);

  /// Points a nameref at `text`. False also if that is neither a name nor `name[subscript]`.
  bool bind_reference(Variable& variable, std::string_view text);

  /// Adds and removes attributes, even of a read-only variable, and moves the value to suit a new
  /// kind. An array must stay of its kind, and a new nameref's value be fit for `bind_reference`.
  void change_attributes(Variable& variable, Variable::Attributes added,
                         Variable::Attributes removed = 0);

  /// Gives an unset variable a value that stays valid for good, without copying it.
  void set_default(Variable& variable, std::string_view text);

  /// Does not follow a nameref. In bash, a caller's local gives way to what it hides.
  bool unset(Variable& variable);
  void mark_exported(Variable& variable);
  void mark_readonly(Variable& variable);

  /// Saves the variable, to be put back when the innermost scope closes. It keeps its value.
  void make_local(Variable& variable);

  /// bash's `local`: unless the running function has it already, it starts without a value.
  void declare_local(Variable& variable, bool inherits);

  /// For a local nameref that names itself, which bash takes to mean the global variable.
  void refer_to_global(Variable& variable);

  /// bash's `name=text command`, within a TemporaryScope.
  bool assign_temporarily(Variable& variable, std::string_view text, bool appends);

  /// Lets such an assignment outlast its command, as `export` and `readonly` do.
  void keep_temporary(Variable& variable);

  bool is_temporary(const Variable& variable) const {
    return variable.is_local() && locals_[variable.hidden_ - 1].is_for_command;
  }
  bool is_own_local(const Variable& variable) const {
    return variable.hidden_ > function_scope_ && !is_temporary(variable);
  }

  /// The running function's, sorted by name.
  std::vector<const Variable*> own_locals() const;

  /// Where bash's `getopts` is within an argument. Assigning to OPTIND unsets it.
  Variable& getopts_place() { return (*this)["getopts place"]; }

  /// Says that locals made from now on are another function's. Pass the result to `leave_function`,
  /// which does not close the scope.
  std::size_t enter_function() { return std::exchange(function_scope_, locals_.size()); }
  void leave_function(std::size_t caller) { function_scope_ = caller; }

  std::size_t open_scope() const { return locals_.size(); }
  void close_scope(std::size_t scope) {
    while (locals_.size() > scope) restore_local();
  }

  /// Those that exist, sorted by name.
  std::vector<const Variable*> sorted() const;

  /// The environment for a program. Valid until the next change.
  char* const* environment();

  /// The same, with what the dialect tells a program about itself. Valid until the next call.
  char* const* environment_for(std::string_view program);

  /// All that are exported, among others.
  std::span<Variable* const> listed_for_export() const { return listed_for_export_; }

  /// The value that a program would get, followed by a NUL; or null.
  const char* exported_text(std::string_view name);

  const Separators& separators() {
    if (separators_are_stale_) [[unlikely]]
      refresh_separators();
    return separators_;
  }

  /// Whether the locale variables name UTF-8 for characters.
  bool is_utf8() {
    if (locale_is_stale_) [[unlikely]]
      refresh_locale();
    return utf8_;
  }

  const Shortcuts& shortcuts() {
    if (shortcuts_are_stale_) [[unlikely]]
      refresh_shortcuts();
    return shortcuts_;
  }

  struct Mark {
    std::size_t journal;
    bool joins_stars;
  };

  /// Starts a subshell's journal. Pass the result to `leave_subshell`.
  Mark enter_subshell() {
    ++depth_;
    return {journal_.size(), joins_stars};
  }
  void leave_subshell(Mark mark);

  /// For NameSweeper.
  std::size_t slots() const { return table_.size(); }
  std::size_t cost_of_sweep() const { return journal_.size() + listed_for_export_.size(); }
  void sweep(std::size_t spared);

  /// Makes the shell forget where it found programs.
  void forget_locations() { settings_.search_generation = ++last_search_generation_; }

  /// False for a set-id shell, which takes no orders from SPRY_ variables.
  bool trusts_environment = true;

  /// Whether an unquoted `$*` is one field while IFS is empty. bash means this for a word that is
  /// not split, but the commands of a substitution in that word inherit it.
  bool joins_stars = false;

 private:
  friend class GlobalView;
  friend class TemporaryScope;

  /// A variable's binding, while a subshell or a local has another.
  struct Saved {
    Variable* variable = nullptr;  // Null for a local that has ended before its scope.
    Value value = {};
    Ref<Compound> compound = {};
    std::uint32_t saved_at_depth = 0;
    std::uint32_t hidden = 0;
    Variable::Attributes attributes = 0;
    bool is_for_command = false;  // What hides it is a temporary assignment.
    bool is_loan = false;  // No binding: `variable` stands in for the global one at `hidden`.
  };

  /// What a hidden binding was before a subshell reached it through `unset` or `declare -g`.
  struct SavedHidden {
    std::uint32_t position;
    std::uint32_t depth;
    Saved binding;
  };

  /// What an element was before a subshell changed an array that it does not own.
  struct SavedElement {
    Ref<Compound> array;
    Element subscript;  // An integer for an indexed array.
    Element value;
    Compound::Tally tally;
    std::uint32_t rank;
    std::uint32_t depth;
  };

  bool is_plain(const Variable& variable, Variable::Attributes harmless = 0) const {
    return (variable.attributes_ & ~harmless) == 0 && variable.saved_at_depth_ == depth_ &&
           !settings_.options.has(Option::allexport);
  }

  bool hides_temporary(const Variable& variable) const {
    const std::uint32_t next = variable.is_local() ? locals_[variable.hidden_ - 1].hidden : 0;
    return next != 0 && locals_[next - 1].is_for_command;
  }

  bool is_own_array(const Variable& variable, Variable::Attributes kind) const {
    return (variable.attributes_ & ~Variable::integer) == kind && variable.compound_ &&
           variable.compound_->owner_depth_ == depth_;
  }

  bool assign_with_care(Variable& variable, std::string_view text);
  bool assign_with_care(Variable& variable, std::int64_t integer);
  bool assign_indirectly(Variable& variable, std::string_view text, bool appends);
  Resolved resolve_slowly(Variable& variable);
  const Value* indirect_value(const Variable& variable);
  std::string converted(const Variable& variable, std::string_view text);

  template <typename Array, typename Subscript>
  Array* prepare_element(Variable& variable, Subscript subscript);
  template <typename Array, typename Subscript>
  bool store_element(Variable& variable, Subscript subscript, Element&& element);
  template <typename Array, typename Subscript>
  bool lengthen_element(Variable& variable, Subscript subscript, std::string_view more);
  bool assign_element_with_care(Variable& variable, std::int64_t index, Element&& element);
  void adopt(Variable& variable, Compound* compound);
  void turn_into_array(Variable& variable);
  void restore_elements();

  void give_role(std::string_view name, Variable::Role role);
  const Value* computed_value(const Variable& variable);
  bool prepare_assignment(Variable& variable);
  void prepare_change(Variable& variable);
  static void save(Variable& variable, std::vector<Saved>& stack);
  void restore(Saved& saved);
  void restore_local();
  void hide(Variable& variable, Variable::Attributes kept);
  void end_loan(const Saved& loan);
  void uncover(Variable& variable);
  void propagate(Saved& saved);
  void close_temporaries(std::size_t scope);
  Saved& prepare_hidden(std::uint32_t position);
  void restore_hidden();
  std::uint32_t global_position(const Variable& variable) const;
  void exchange_with_hidden(Variable& variable, std::uint32_t position);
  void follow_restored(const Variable& variable);
  void follow_option_variable(const Variable& variable);
  void follow_posix_variable(bool is_set);
  bool is_taken_by_computer(Variable& variable, std::string_view subscript, std::string_view text);
  void invalidate_dependents(Variable& variable);
  void reset_dependent_settings(const Variable& variable);
  static void drop_entry(Variable& variable);
  void list_for_export(Variable& variable);
  void import_entry(char* entry, std::string_view text, std::size_t name_size);
  std::optional<std::string_view> text_for_export(Variable& variable);
  char* entry_of(Variable& variable);
  static bool is_only_exported(const Variable& variable) {
    return (variable.attributes_ & ~Variable::has_role) == Variable::exported &&
           !variable.is_local();
  }
  void refresh_separators();
  void refresh_locale();
  void refresh_shortcuts();

  Settings& settings_;
  std::uint32_t depth_ = 0;
  NameTable<Variable> table_;
  std::vector<Saved> journal_;
  std::vector<SavedElement> element_journal_;
  std::vector<SavedHidden> hidden_journal_;
  std::vector<Saved> locals_;
  std::size_t function_scope_ = 0;
  std::vector<Variable*> listed_for_export_;
  std::vector<char*> environment_;  // The first place is for `program_entry_`.
  Buffer program_entry_;
  char** foreign_entries_ = nullptr;
  std::unique_ptr<Computer> computer_;
  Variable* ifs_;
  Value scratch_;  // For `value_of`.
  Value indirect_separators_;
  std::uint64_t last_search_generation_ = 1;
  bool environment_is_stale_ = true;
  bool separators_are_stale_ = true;
  bool locale_is_stale_ = true;
  bool shortcuts_are_stale_ = true;
  bool utf8_ = false;
  Shortcuts shortcuts_;
  Separators separators_;
};

/// Local variables and temporary assignments made in its lifetime end with it.
class VariableScope {
 public:
  explicit VariableScope(Variables& variables)
      : variables_(variables), scope_(variables.open_scope()) {}
  VariableScope(const VariableScope&) = delete;
  VariableScope& operator=(const VariableScope&) = delete;
  ~VariableScope() { variables_.close_scope(scope_); }

  /// Leaves the variables as they are, until an enclosing scope or subshell ends.
  void abandon() { scope_ = SIZE_MAX; }

 private:
  Variables& variables_;
  std::size_t scope_;
};

}  // namespace spry::state
