#pragma once

#include "spawn/clone.hpp"
#include "spawn/task.hpp"
#include "sys/descriptor.hpp"

namespace spry::spawn {

/// One child on its way from clone to exec. It picks the cheapest way to make the child that
/// this system allows, and remembers what was refused.
class Launch {
 public:
  /// Where clone3 is refused, it takes a first child to learn whether memory is really shared.
  /// A caller that gives `if_known_safe` waits for the child's end, and so needs no news of its
  /// exec.
  enum class Haste : std::uint8_t {
    always,         ///< Make a child for that purpose.
    if_known_safe,  ///< Let this child show it, and wait for its exec this once.
  };

  /// `scratch` has room for one int per move.
  Launch(const Plan& plan, int* scratch) : task_(plan, scratch) {}
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch() = default;

  /// Makes the child. Without a stack, the caller may be suspended until the exec. With one of
  /// child_stack_size bytes, aligned to 16, it is not; then the stack, the scratch, the plan and
  /// all that it points to must stay unchanged until finish() returns.
  Failure begin(char* stack, Haste haste = Haste::always);

  /// Waits until the child has called exec or died. A child that failed is left to be reaped.
  Failure finish();

  /// Whether finish() would return at once.
  bool settled() const;

  pid_t pid() const { return pid_; }

 private:
  int create_sharing(char* stack, Haste haste);
  int create_unproven();
  int create_reporting(bool share_memory);
  int open_report(sys::Descriptor& writer);
  void close_report();
  int create_the_old_way(CloneRequest request);
  bool await_release(long nanoseconds) const;
  bool has_called_exec() const;
  bool await_exec_or_end(int& stop_signal) const;
  void read_report();

  Task task_;
  pid_t pid_ = -1;
  int release_word_ = 0;    ///< Not zero while a child beside us uses our memory.
  sys::Descriptor report_;  ///< Open while the child could report, or hang up at its exec.
};

}  // namespace spry::spawn
