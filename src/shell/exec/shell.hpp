#pragma once

#include "shell/exec/builtin_host.hpp"
#include "shell/exec/calls.hpp"
#include "shell/exec/conditions.hpp"
#include "shell/exec/ending.hpp"
#include "shell/exec/exits.hpp"
#include "shell/exec/loops.hpp"
#include "shell/exec/nested_shells.hpp"
#include "shell/exec/pipelines.hpp"
#include "shell/exec/programs.hpp"
#include "shell/exec/pulse.hpp"
#include "shell/exec/redirections.hpp"
#include "shell/exec/scripts.hpp"
#include "shell/exec/simple.hpp"
#include "shell/exec/subshell_bodies.hpp"
#include "shell/exec/subshells.hpp"
#include "shell/exec/substitutions.hpp"
#include "shell/exec/tracing.hpp"
#include "shell/exec/traps.hpp"
#include "shell/exec/walker.hpp"

namespace spry::exec {

/// A whole shell: owns the parts, and gives each the others that it uses.
struct Shell {
  /// Runs the EXIT trap, and ends the process with the status in the state.
  [[noreturn]] void exit() {
    run_last_traps(state, io, traps);
    end_process(state, io, state::wait_status_for(state.status));
  }

  state::State state;
  io::Table io{state, subshells};
  Arena arena{2048};  // Temporaries, which each command releases.
  Running running;
  Subshells subshells{state, io};
  expand::Expander expander{state, io, substitutions, arena};
  Programs programs{state, io, subshells, bodies, nested, arena};
  NestedShells nested{*this};

  Pulse pulse{{state, io, subshells}};
  Walker walker{{state, io, arena, expander, simple, loops, calls, traps, redirector, bodies,
                 pipelines, conditions, exits}};
  LoopRunner loops{{state, io, arena, expander, walker, traps, conditions, running, pulse}};
  Conditions conditions{{state, io, arena, expander, traps, tracer, running}};
  SimpleCommands simple{{state, io, arena, expander, subshells, programs, calls, traps, redirector,
                         bodies, tracer, host, running, exits}};
  Calls calls{{state, io, expander, walker, traps, pulse}};
  TrapRunner traps{{state, io, expander, subshells, scripts, running, exits}};
  Exits exits{{state, io, traps}};
  Redirector redirector{{state, io, arena, expander}};
  SubshellBodies bodies{{state, io, subshells, walker, traps, exits}};
  Pipelines pipelines{{state, io, arena, expander, subshells, programs, walker, traps, bodies}};
  Substitutions substitutions{
      {state, io, arena, expander, subshells, programs, traps, bodies, scripts, running}};
  Scripts scripts{{state, io, expander, walker, calls, traps, exits, subshells}};
  Tracer tracer{{state, io, expander, substitutions}};
  BuiltinHost host{{state, io, expander, subshells, programs, scripts, traps, running, exits}};
};

}  // namespace spry::exec
