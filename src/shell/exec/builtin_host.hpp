#pragma once

#include <string_view>

#include "shell/builtins/builtin.hpp"
#include "shell/exec/parts.hpp"

namespace spry::exec {

struct BuiltinHostUses {
  state::State& state;
  io::Table& io;
  expand::Expander& expander;
  Subshells& subshells;
  Programs& programs;
  Scripts& scripts;
  TrapRunner& traps;
  Running& running;
  Exits& exits;
};

/// Gives the built-ins what they need from the evaluator.
class BuiltinHost final : builtins::Evaluator, BuiltinHostUses {
 public:
  explicit BuiltinHost(const BuiltinHostUses& uses) : BuiltinHostUses(uses) {}

  builtins::Context context(std::string_view name) {
    return {state, io, *this, expander, output_, name};
  }

 private:
  Flow follow_jump(Flow flow, Mode mode);
  builtins::Result evaluate(std::string_view text) override;
  std::optional<builtins::Result> source(const char* path, Arguments arguments) override;
  builtins::Result replace_shell(const builtins::Replacement& replacement) override;
  builtins::Result end_failed_source() override;
  builtins::Result run_traps() override;
  void detach(const char* reason) override;
  void detach_all(const char* reason) override;

  builtins::Result result_of(Flow flow) const { return {state.status, flow}; }

  Buffer output_;
};

}  // namespace spry::exec
