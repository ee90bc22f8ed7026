#pragma once

#include "spawn/plan.hpp"
#include "sys/raw.hpp"
#include "sys/signals.hpp"

namespace spry::spawn {

/// A span that child code can read: std::span's own members are not SPRY_CHILD_SAFE.
template <class Item>
struct Items {
  explicit Items(std::span<const Item> items) : data(items.data()), size(items.size()) {}

  SPRY_CHILD_SAFE const Item* begin() const { return data; }
  SPRY_CHILD_SAFE const Item* end() const { return data + size; }

  const Item* data;
  std::size_t size;
};

/// What passes between the engine and the code that carries out a plan.
struct Task {
  /// `scratch` has room for one int per move.
  Task(const Plan& to_do, int* scratch)
      : plan(to_do),
        moves(to_do.moves),
        limits(to_do.limits),
        actions(to_do.actions),
        sources(scratch),
        parent(to_do.death_signal != 0 ? getpid() : 0) {}

  const Plan& plan;
  Items<Move> moves;
  Items<Limit> limits;
  Items<Action> actions;
  int* sources;
  pid_t parent;

  sys::SignalSet handlers_to_reset = 0;
  bool restore_mask = false;  ///< The child starts with every signal blocked.
  sys::SignalSet mask_to_restore = 0;

  /// A close-on-exec pipe, or -1. It carries `failure` where memory may not be shared.
  int report_reader = -1;
  int report_writer = -1;
  bool runs_beside = false;  ///< In the parent's memory, while the parent runs too.

  // Written by the child.
  bool ran = false;
  Failure failure;
};

/// The most stack that a child uses, with a wide margin for unoptimised builds.
inline constexpr std::size_t child_stack_size = 8192;

/// Carries out the plan in this process. Returns only on failure, which it leaves in the task.
SPRY_CHILD_SAFE void carry_out(Task& task);

/// The whole life of a child. Never returns.
SPRY_CHILD_SAFE void run_child(Task* task);

}  // namespace spry::spawn
