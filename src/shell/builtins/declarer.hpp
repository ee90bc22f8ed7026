#pragma once

#include <optional>
#include <string_view>

#include "shell/builtins/builtin.hpp"
#include "shell/expand/assignments.hpp"

namespace spry::builtins {

/// What the options of `declare` ask for.
struct DeclareOptions {
  state::Variable::Attributes on = 0;
  state::Variable::Attributes off = 0;
  bool global = false;         // -g
  bool prefers_local = false;  // -G: global, unless the running function has it.
  bool inherits = false;       // -I
  bool functions = false;      // -f or -F
  bool names_only = false;     // -F
  bool prints = false;         // -p
};

/// An argument of the form name[subscript]+=value, where all but the name are optional.
struct DeclaredWord {
  /// Empty if it has no such form. A literal key need not balance its brackets and quotes.
  static std::optional<DeclaredWord> parse(std::string_view word, bool keys_are_literal = false);

  std::string_view name;
  std::string_view subscript = {};  // With its brackets.
  std::optional<std::string_view> value = {};
  bool appends = false;
  const expand::List* list = nullptr;  // In place of `value`.
};

/// Reports that `word` is no identifier, in bash's words.
[[gnu::cold]] void refuse_identifier(Context& context, std::string_view word);

/// Gives variables their scope, attributes and values, as `declare` does.
class Declarer {
 public:
  Declarer(Context& context, const DeclareOptions& options)
      : context_(context), variables_(context.state.variables), options_(options) {}

  /// False after a report.
  bool declare(const DeclaredWord& word);

  /// After a failure: how the shell goes on.
  state::Flow flow() const { return flow_; }

 private:
  using Variable = state::Variable;

  bool check_reference(const DeclaredWord& word);
  bool declare_local(Variable& variable, const DeclaredWord& word);
  bool declare_visible(Variable& variable, const DeclaredWord& word, int links);
  bool end_reference(Variable& variable, const DeclaredWord& word);
  bool check_change(Variable& variable, const DeclaredWord& word);
  bool apply_to_local(Variable& variable, const DeclaredWord& word);
  bool apply(Variable& variable, const DeclaredWord& word);
  bool give_value(Variable& variable, const DeclaredWord& word, bool was_array);
  bool give_reference(Variable& variable, const DeclaredWord& word);
  bool follow_expansion(bool succeeded);
  [[gnu::cold]] bool refuse(std::string_view name, std::string_view problem);
  [[gnu::cold]] bool refuse_target(std::string_view text);

  bool turns_on(Variable::Attributes attributes) const { return (options_.on & attributes) != 0; }
  bool turns_off(Variable::Attributes attributes) const { return (options_.off & attributes) != 0; }

  Context& context_;
  state::Variables& variables_;
  const DeclareOptions& options_;
  bool is_expanding_ = false;  // The built-in has not started: see assign_declared_list.
  state::Flow flow_ = state::Flow::next;
};

}  // namespace spry::builtins
