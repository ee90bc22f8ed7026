#pragma once

#include <span>

#include "shell/io/table.hpp"

/// What bash tells a script's user of children that a signal has killed.
namespace spry::io {

/// For a foreground command, all of whose stages have ended.
[[gnu::cold]] void announce_death(const state::State& state, Table& table,
                                  std::span<const state::Process> stages,
                                  const syntax::Node* command);

/// For the jobs that have been found dead since the last call, which then leave the list.
[[gnu::cold]] void announce_dead_jobs(state::State& state, Table& table);

}  // namespace spry::io
