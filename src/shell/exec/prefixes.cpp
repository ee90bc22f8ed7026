#include "shell/exec/prefixes.hpp"

#include <algorithm>
#include <vector>

#include "shell/exec/tracing.hpp"
#include "shell/expand/assignments.hpp"
#include "shell/expand/unsplit.hpp"

namespace spry::exec {

using builtins::Builtin;

bool Prefixes::assign(std::span<const syntax::Assignment> assignments, const Target& target,
                      Arguments arguments) {
  if (assignments.empty()) return true;
  state::State& state = expander_.state();
  const auto is = [&](Builtin::Trait trait) {
    return target.builtin != nullptr && target.builtin->has(trait);
  };
  const bool are_separate = state.rules->locals_are_separate;
  const bool lasts =
      arguments.empty() || target.is_special || (is(Builtin::is_local) && !are_separate);
  const bool exports = !lasts || (is(Builtin::is_exec) && arguments.size() > 1) ||
                       (are_separate && target.is_special);
  if (!lasts && are_separate) {
    temporaries_.emplace(state.variables);
    return std::ranges::all_of(assignments, [&](const auto& each) { return assign_apart(each); });
  }
  if (!lasts) scope_.emplace(state.variables);
  for (const syntax::Assignment& assignment : assignments) {
    state::Variable& variable = expander_.variable(assignment);
    if (!lasts) state.variables.make_local(variable);
    if (!(tracer_.wants_detail() ? tracer_.assign(assignment)
                                 : expand::assign(expander_, assignment)))
      return false;
    if (exports) state.variables.mark_exported(variable);
    if (target.is_special) state.variables.keep_temporary(variable);
  }
  return true;
}

/// bash's way: the command gets a plain variable, whatever that hides.
bool Prefixes::assign_apart(const syntax::Assignment& assignment) {
  state::State& state = expander_.state();
  if (assignment.subscript != nullptr) {
    expander_.fail(
        {"`", assignment.name, "[", assignment.subscript->source, "]': not a valid identifier"});
    return true;
  }
  std::optional<expand::UnsplitScope> unsplit;
  if (assignment.value.count > 0) unsplit.emplace(state.variables);
  std::string_view text;
  if (!expander_.text(assignment.value, text)) return false;
  if (tracer_.wants_detail()) {
    text = expander_.arena().copy(text);
    tracer_.show_assignment(concatenate({assignment.name, "="}), text);
  }
  state::Variable& variable = expander_.variable(assignment);
  if (rehearses_) text = expander_.arena().copy(text);
  if (!state.variables.assign_temporarily(variable, text, assignment.appends)) {
    expander_.refuse_readonly(variable);
    return state.rules->prefix_errors_are_passed && !expander_.is_strict();
  }
  if (rehearses_) rehearsed_.emplace_back(&assignment, text);
  return true;
}

void Prefixes::withdraw() { temporaries_.reset(); }

void Prefixes::repeat() {
  state::Variables& variables = expander_.state().variables;
  temporaries_.emplace(variables);
  for (const auto& [assignment, text] : rehearsed_)
    variables.assign_temporarily(expander_.variable(*assignment), text, assignment->appends);
}

const syntax::Simple& with_all_assignments_first(const syntax::Simple& node, Arena& arena) {
  std::vector<syntax::Assignment> assignments(node.assignments.begin(), node.assignments.end());
  std::vector<syntax::Word> words;
  for (const syntax::Word& word : node.words) {
    const std::string_view start = word.is_assignment ? word.first->text() : "";
    const std::size_t length = name_length(start);
    if (!start.substr(length).starts_with('=')) {
      words.push_back(word);
      continue;
    }
    const std::span<syntax::Part> parts = arena.copy_array(word.parts());
    parts[0].bytes += length + 1;
    parts[0].size -= static_cast<std::uint32_t>(length + 1);
    syntax::Assignment& assignment = assignments.emplace_back();
    assignment.name = arena.copy(start.substr(0, length));
    assignment.value.first = parts.data();
    assignment.value.count = word.count;
  }
  auto* moved = arena.make<syntax::Simple>(node);
  moved->assignments = arena.copy_array<syntax::Assignment>(assignments);
  moved->words = arena.copy_array<syntax::Word>(words);
  return *moved;
}

}  // namespace spry::exec
