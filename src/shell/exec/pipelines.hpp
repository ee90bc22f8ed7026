#pragma once

#include "shell/exec/parts.hpp"
#include "shell/exec/subshells.hpp"

namespace spry::exec {

inline bool is_in_parentheses(const syntax::Node& node) {
  return node.kind == syntax::NodeKind::subshell && node.braces == 0;
}

struct PipelinesUses {
  state::State& state;
  io::Table& io;
  Arena& arena;
  expand::Expander& expander;
  Subshells& subshells;
  Programs& programs;
  Walker& walker;
  TrapRunner& traps;
  SubshellBodies& bodies;
};

/// Runs pipelines, background jobs and `( )`, which is a pipeline of one stage.
class Pipelines : PipelinesUses {
 public:
  explicit Pipelines(const PipelinesUses& uses) : PipelinesUses(uses) {}

  Flow run(const syntax::Node& node, syntax::Nodes stages, Mode mode);
  Flow run_in_background(const syntax::Wrapper& node, Mode mode);
  [[gnu::cold]] Flow run_coprocess(const syntax::Coprocess& node);

  /// Runs a command, and closes the pipes of its process substitutions.
  Flow run_substituting(const syntax::Wrapper& node, Mode mode);

  Flow run_pipeline(const syntax::Pipeline& node, Mode mode);
  Flow run_subshell(const syntax::Wrapper& node, Mode mode);

  /// At the very end of a subshell with no traps or jobs of its own, another would add nothing.
  bool serves_as_subshell(Mode mode) const;
  Flow run_new_subshell(const syntax::Node& node, const syntax::Node& body, Mode mode);

  /// Decides whether later jobs keep their input.
  void note_redirections(const syntax::Redirected& node, bool is_subshell);

 private:
  void enter_stage(const syntax::Node& stage, const SubshellSpec& spec);
  state::Launch launch(const syntax::Node& node, syntax::Nodes stages, SubshellSpec spec, Mode mode,
                       io::StreamRef* rest = nullptr);
  Flow run_alone(const syntax::Node& node, const syntax::Node& body, Mode mode);
  Flow start_job(const syntax::Node& node, syntax::Nodes stages, SubshellSpec spec, Mode mode);
  bool runs_last_stage_here() const {
    return state.options.has(state::Shopt::lastpipe) && !state.controls_jobs;
  }
  Flow run_last_stage_here(const syntax::Node& node, syntax::Nodes stages, Mode mode);
  bool announce(syntax::Nodes stages, Flow& flow, bool is_job = false);
  void record(std::span<const state::Process> stages);
};

}  // namespace spry::exec
