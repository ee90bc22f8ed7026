#include "shell/state/relay.hpp"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <span>

#include "shell/state/flow.hpp"
#include "shell/state/signals.hpp"
#include "sys/raw.hpp"

namespace spry::state::relay {
namespace {

struct Duty {
  pid_t child;
  int socket;
  bool is_done;
};

// Changed only while signals are blocked.
Duty duties[8];
std::size_t duty_count = 0;

std::span<Duty> open_duties() { return {duties, duty_count}; }

void discharge(Duty& duty, int wait_status) {
  if (duty.is_done) return;
  duty.is_done = true;
  // Without the status, the subshell must at least not wait for ever.
  send(duty.socket, &wait_status, sizeof wait_status, MSG_NOSIGNAL);
  shutdown(duty.socket, SHUT_WR);
}

}  // namespace

bool Line::open() {
  int ends[2];
  if (duty_count == std::size(duties) ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return false;
  sender_.reset(ends[0]);
  receiver_.reset(ends[1]);
  return true;
}

void Line::send_status_of(pid_t child) {
  const signals::Blocked blocked;
  duties[duty_count++] = {child, sender_.release(), false};
  signals::hear_of_children(true);
  look_for_ended();
}

std::optional<int> Line::receive() {
  int wait_status = 0;
  const int size = sys::raw_retry(SYS_read, receiver_.get(), &wait_status, sizeof wait_status);
  return size == sizeof wait_status ? std::optional(wait_status) : std::nullopt;
}

void look_for_ended() {
  constexpr int core_mark = 0x80;
  for (Duty& duty : open_duties()) {
    siginfo_t news{};
    if (sys::raw_retry(SYS_waitid, P_PID, duty.child, &news, WEXITED | WNOHANG | WNOWAIT,
                       nullptr) != 0 ||
        news.si_pid == 0)
      continue;
    discharge(duty, news.si_code == CLD_EXITED
                        ? wait_status_for(news.si_status)
                        : news.si_status | (news.si_code == CLD_DUMPED ? core_mark : 0));
  }
}

void note_reaped(pid_t child, int wait_status) {
  const auto duty = std::ranges::find(open_duties(), child, &Duty::child);
  if (duty == open_duties().end() || WIFSTOPPED(wait_status) || WIFCONTINUED(wait_status)) return;
  const signals::Blocked blocked;
  discharge(*duty, wait_status);
  close(duty->socket);
  *duty = duties[--duty_count];
  if (duty_count == 0) signals::hear_of_children(false);
}

void forget() {
  if (duty_count == 0) return;
  const signals::Blocked blocked;
  for (const Duty& duty : open_duties()) close(duty.socket);
  duty_count = 0;
  signals::hear_of_children(false);
}

}  // namespace spry::state::relay
