#include "shell/exec/pulse.hpp"

#include "shell/exec/subshells.hpp"

namespace spry::exec {

void Pulse::do_periodic_work() {
  state.jobs.reap();
  if (io.has_live_captures()) io.poll_with_captures({-1, 0, 0}, 0);
  subshells.share_time();
}

}  // namespace spry::exec
