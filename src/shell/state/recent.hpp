#pragma once

#include <span>
#include <string_view>

#include "base/ref.hpp"
#include "base/restore.hpp"
#include "shell/syntax/tree.hpp"

namespace spry::state {

/// What bash's `_`, PIPESTATUS and BASH_COMMAND are made from when they are read.
/// The views lie in State's storage for the subshell that set them.
struct Recent {
  /// Call when `finished` has stopped running.
  void outlive(const Ref<syntax::Unit>& finished) {
    if (unit == finished.get()) finished_unit = finished;
  }

  void end_command(int status) {
    earlier_stages = {};
    last_stage = status;
  }

  std::string_view last_argument;

  /// The exit statuses of the last foreground pipeline. A lone command is a last stage.
  std::span<const int> earlier_stages;
  int last_stage = 0;

  /// The command that is running or ran last, outside traps; null before the first.
  const syntax::Node* command = nullptr;
  const syntax::Word* clause = nullptr;  // If `command` is `for (( ))`, the part that ran.
  bool is_in_trap = false;
  bool is_announced = false;  // The next command is a stage, which its pipeline has announced.
  const syntax::Unit* unit = nullptr;  // Which owns `command`.
  Ref<syntax::Unit> finished_unit;     // The same, once nothing else keeps it.
};

/// Once the text of an `eval` or a dot script has run, BASH_COMMAND is that command again.
class CommandKeeper {
 public:
  explicit CommandKeeper(Recent& recent)
      : command_(recent.command, recent.command),
        clause_(recent.clause, recent.clause),
        unit_(recent.unit, recent.unit) {}

 private:
  Restore<const syntax::Node*> command_;
  Restore<const syntax::Word*> clause_;
  Restore<const syntax::Unit*> unit_;
};

}  // namespace spry::state
