#include "shell/expand/coprocess.hpp"

#include "shell/expand/assignments.hpp"

namespace spry::expand {
namespace {

state::Variable& pid_variable(state::State& state) {
  return state.variables.named(state.jobs.coprocess.name + "_PID");
}

}  // namespace

void publish_coprocess(Expander& expander) {
  state::State& state = expander.state();
  const state::Coprocess& coprocess = state.jobs.coprocess;
  const Decimal output(coprocess.descriptors[0]);
  const Decimal input(coprocess.descriptors[1]);
  const ListItem items[] = {{output.view()}, {input.view()}};
  if (store_list(expander, array_of(expander, state.variables.named(coprocess.name)), items,
                 false)) {
    assign_text(expander, pid_variable(state), Decimal(coprocess.pid).view());
  }
}

void note_closed(state::State& state, int descriptor) {
  state::Coprocess& coprocess = state.jobs.coprocess;
  if (coprocess.pid == 0 || state.is_undoable()) return;
  for (const std::int64_t end : {0, 1}) {
    if (coprocess.descriptors[end] != descriptor) continue;
    coprocess.descriptors[end] = -1;
    state::Variable& array = state.variables.named(coprocess.name);
    if (array.indexed_array() != nullptr) {
      state.variables.assign_element(array, end, state::Element(std::int64_t{-1}));
    }
  }
}

void retire_coprocess(state::State& state, io::Table& io) {
  state::Coprocess& coprocess = state.jobs.coprocess;
  if (coprocess.pid == 0 || state.is_undoable()) return;
  const state::Job* job = state.jobs.by_pid(coprocess.pid);
  if (job != nullptr && job->phase != state::Phase::ended) return;
  for (const int descriptor : coprocess.descriptors) {
    if (descriptor >= 0) io.bind(descriptor, {});
  }
  state.variables.unset(pid_variable(state));
  state.variables.unset(state.variables.named(coprocess.name));
  coprocess = {};
}

}  // namespace spry::expand
