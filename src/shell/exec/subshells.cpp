#include "shell/exec/subshells.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <optional>

#include "base/restore.hpp"
#include "shell/exec/shell_calls.hpp"
#include "shell/io/report.hpp"
#include "shell/profile/hooks.hpp"
#include "shell/state/witness.hpp"
#include "spawn/adoption.hpp"
#include "sys/clock.hpp"
#include "sys/error.hpp"
#include "sys/process_title.hpp"
#include "sys/write.hpp"

namespace spry::exec {
namespace {

namespace signals = state::signals;

// A fork costs about a tenth of the first of these, so waiting that long to avoid one is fair.
constexpr int hurried_slice_ms = 3;
constexpr int unsignallable_slice_ms = 20;
constexpr int child_slice_ms = 20;
constexpr int unwatched_slice_ms = 1;
constexpr int catching_up_ms = 10;

/// The whole milliseconds since `start`, which the first call sets.
int milliseconds_since(std::int64_t& start) {
  const std::int64_t now = sys::microseconds_now();
  if (start == 0) start = now;
  return static_cast<int>(std::min<std::int64_t>((now - start) / 1000, 1'000'000));
}

// Signals are blocked here, so taking the terminal from the background raises no SIGTTOU.
void take_place(const Placement& placement) {
  if (placement.group >= 0) setpgid(0, placement.group);
  if (placement.terminal >= 0) tcsetpgrp(placement.terminal, getpgrp());
  if (placement.group >= 0) signals::mute(0);
  if (placement.ignores_interrupts) {
    signals::set_disposition(SIGINT, signals::Disposition::ignored);
    signals::set_disposition(SIGQUIT, signals::Disposition::ignored);
  }
}

}  // namespace

Level::Level(Subshells& subshells, const SubshellSpec& spec)
    : subshells_(subshells),
      spec_(spec),
      outer_(std::exchange(subshells.top_, this)),
      checkpoint_(subshells.state_),
      descriptors_(subshells.io_.new_level()),
      outer_descriptors_(subshells.io_.enter_subshell(descriptors_)),
      depth_(subshells.state_.subshell_depth()),
      children_mark_(subshells.state_.jobs.expectation_mark()) {
  if (outer_ != nullptr) {
    outer_->inner_ = this;
    shell_ = outer_->is_shell_ ? outer_ : outer_->shell_;
  }
  inherit();
}

Level::~Level() {
  subshells_.io_.leave_subshell(outer_descriptors_);
  subshells_.top_ = outer_;
  if (outer_ != nullptr) outer_->inner_ = nullptr;
}

void Level::inherit() {
  const bool shares_process = outer_ != nullptr && !outer_->owns_process_;
  outermost_ = shares_process ? outer_->outermost_ : this;
  outermost_hurried_ = shares_process ? outer_->outermost_hurried_ : nullptr;
  if (outermost_hurried_ == nullptr && spec_.is_hurried) outermost_hurried_ = this;
  const bool outer_can_detach = shares_process && outer_->running_children_ == 0;
  outermost_detachable_ = outer_can_detach ? outer_->outermost_detachable_ : this;
}

bool Subshells::is_in_substitution() const {
  const Level* level = top_;
  while (level != nullptr && (level->spec_.output == nullptr || level->spec_.is_hurried))
    level = level->outer_;
  return level != nullptr;
}

bool Subshells::is_in_parentheses() const {
  for (const Level* level = top_; level != nullptr && !level->is_shell_; level = level->outer_) {
    const SubshellSpec& spec = level->spec_;
    if (spec.input != nullptr || spec.is_hurried) return false;
    if (spec.output == nullptr) return true;
  }
  return false;
}

bool Subshells::start(Level& level) {
  const SubshellSpec& spec = level.spec_;
  if (signals::pending() != 0) [[unlikely]] {
    if (level.outermost_ == &level) signals::take_sent_to_group();  // Those came too early for it.
    notice_signals();
  }
  if (spec.reads_nothing) io_.bind(STDIN_FILENO, io_.open("/dev/null", O_RDONLY).stream);
  if (spec.input != nullptr) io_.bind(STDIN_FILENO, spec.input->open_reader());
  if (spec.output != nullptr) io_.bind(STDOUT_FILENO, spec.output->open_writer());
  if (spec.input_end != nullptr) io_.bind(STDIN_FILENO, std::move(*spec.input_end));
  if (spec.output_end != nullptr) io_.bind(STDOUT_FILENO, std::move(*spec.output_end));
  if (spec.closes_coprocess) io_.close_withheld();
  if (spec.fork_reason == nullptr) return true;
  give_pid_to_shell_of(level, true);
  before_child(&level);
  return fork_level(level, spec.fork_reason);
}

/// True in the child.
bool Subshells::fork_level(Level& level, const char* reason, int tries) {
  state_.jobs.reserve_child();
  const Placement& placement = level.spec_.placement;
  const bool keeps_outer = level.spec_.keeps_outer_streams && !level.is_shell_;
  int error = io_.prepare_fork(level.descriptors_, keeps_outer);
  if (error == 0) {
    // Until the child has reset them, a signal for it would run the parent's handlers.
    std::optional<signals::Blocked> blocked;
    if (signals::caught() != 0 || placement.group >= 0 || placement.ignores_interrupts)
      blocked.emplace();
    const pid_t child = fork();
    profile::forked(child, reason);
    if (child == 0) {
      take_place(placement);  // First, while the terminal is still open.
      become(level);
      blocked.reset();
      io_.take_over_process(level.descriptors_, keeps_outer);
      // A daemon may close whatever /proc shows that it has open.
      const bool is_untouched =
          &level == top_ && io_.redirection_mark() == level.descriptors_.redirections;
      if (level.spec_.is_background && is_untouched) io_.mirror_in_kernel();
      return true;
    }
    if (child > 0) {
      if (placement.group >= 0) setpgid(child, placement.group);
      state_.jobs.expect(child);
      level.successor = child;
      if (level.outermost_ == &level) state::witness::dismiss();
      return false;
    }
    error = errno;
  }
  if (state_.jobs.await_room(error, tries)) return fork_level(level, reason, tries + 1);
  // Writing the message may itself call for a fork.
  if (!is_reporting_) {
    const Restore reporting(is_reporting_, true);
    io::report(state_, io_, {"cannot start a subshell: ", sys::error_text(error)});
  }
  throw Unwind{&level, state::wait_status_for(state::status_error)};
}

void Subshells::become(Level& level) {
  const io::NoDetach no_detach;
  level.owns_process_ = true;
  if (level.is_shell_) level.pid_ = getpid();
  for (Level* inner = level.inner_; inner != nullptr; inner = inner->inner_) {
    inner->inherit();
    inner->children_mark_ = 0;
    inner->is_watched_ = false;
  }
  state_.take_over_process(level.depth_);
  if (level.is_shell_) signals::start_new_shell();
}

void Subshells::detach(Level& level, const char* reason) {
  io::NoDetach::check();
  // A signal that has already ended the subshell must not be left behind in the parent.
  notice_signals();
  while (level.outermost_hurried_ != nullptr && level.outermost_hurried_ != &level) {
    detach(*level.outermost_hurried_, "a pipeline stage needs a child");
  }
  give_pid_to_shell_of(level, true);
  give_parent_a_process(level);
  if (level.outermost_ != &level) watch(*level.outer_);
  if (!fork_level(level, reason)) throw Unwind{&level, 0};
}

/// Call before `level` gets a process. Shell code that goes on there could not detach the nested
/// shell around it, and neither could the later stages of its pipeline.
void Subshells::give_pid_to_shell_of(const Level& level, bool goes_on_there) {
  Level* shell = level.shell_;
  if (shell == nullptr || shell->owns_process_ || shell->outermost_ != level.outermost_) return;
  if (level.spec_.is_hurried || (goes_on_there && !level.is_shell_))
    detach(*shell, "a nested shell may need its own $$");
}

pid_t Subshells::shell_pid(const char* reason) {
  Level& shell = *nested_shell();
  if (shell.pid_ == 0) detach(shell, reason);
  if (shell.call_ != nullptr) entitle_process();
  return shell.pid_;
}

void Subshells::entitle_process() {
  Level* shell = nested_shell();
  if (shell == nullptr || shell->call_ == nullptr || state_.shares_process_with_parent_shell())
    return;
  const ShellCall& call = *std::exchange(shell->call_, nullptr);
  sys::set_process_title(spawn::last_name(call.script.empty() ? call.argv[0] : call.script),
                         call.argv);
}

void Subshells::give_parent_a_process(Level& level) {
  if (level.spec_.needs_own_parent && level.outermost_ != &level) {
    detach(*level.outer_, "a subshell runs beside its child");
  }
}

void Subshells::detach_innermost(const char* reason) {
  if (Level* level = innermost()) detach(*level, reason);
}

void Subshells::detach_enclosing(const char* reason) {
  const Level* level = innermost();
  if (level != nullptr && level->outermost_detachable_ != level) detach(*level->outer_, reason);
}

void Subshells::detach_all(const char* reason) {
  while (Level* level = innermost()) detach(*level->outermost_detachable_, reason);
}

void Subshells::before_child(const Level* replaced) {
  while (Level* level = innermost()) {
    Level* hurried = level->outermost_hurried_;
    if (hurried == nullptr || hurried == replaced) break;
    detach(*hurried, "a pipeline stage needs a child");
  }
  if (replaced != nullptr) give_pid_to_shell_of(*replaced, false);
  Level* waiting = innermost();
  if (waiting != nullptr && waiting == replaced) {
    give_parent_a_process(*waiting);
    waiting = waiting->outermost_ != waiting ? waiting->outer_ : nullptr;
  }
  if (waiting != nullptr) watch(*waiting);
  // A program that lists processes must find none where a forking shell would have had none.
  if (innermost() == nullptr || !top_->outermost_->is_watched_) state::witness::dismiss();
  if (signals::pending() != 0) notice_signals();
}

/// Sees to it that a signal to the group will end `level`, and those around it.
void Subshells::watch(Level& level) {
  if (signals::outlived() == 0 || is_reporting_) return;
  // A set-id shell may yet give up its privileges, which the witness would keep.
  const bool may_share = state_.variables.shortcuts().vfork && state_.variables.trusts_environment;
  if (may_share && state::witness::summon()) {
    level.outermost_->is_watched_ = true;
  } else if (level.running_children_ == 0) {
    detach(*level.outermost_detachable_, "a subshell must be able to take signals");
  }
}

void Subshells::before_effect() {
  if (Level* level = innermost()) watch(*level);
}

bool Subshells::make_killable() {
  before_effect();
  return signals::outlived() == 0 || innermost() != nullptr;
}

/// A stage runs ahead of the later ones, so its error would overtake the output that it has given
/// them. The first time, it lets them catch up.
void Subshells::before_message(std::uint64_t birth) {
  Level* stage = top_;
  for (; stage != nullptr && !(stage->spec_.is_hurried && stage->spec_.output != nullptr);
       stage = stage->outer_) {
    if (stage->owns_process_) return;
  }
  if (stage == nullptr || stage->has_let_output_pass_ || birth > stage->descriptors_.birth ||
      is_reporting_ || !state_.shortcuts().pipeline)
    return;
  const bool is_in_process = innermost() != nullptr && stage->depth_ >= top_->outermost_->depth_;
  if (is_in_process && stage->spec_.output->is_untouched()) return;
  stage->has_let_output_pass_ = true;
  if (is_in_process) give_way();
  poll(nullptr, 0, catching_up_ms);
}

int Subshells::patience() noexcept {
  Level* level = innermost();
  if (level == nullptr) return forever;
  if (Level* hurried = level->outermost_hurried_) {
    return std::max(hurried_slice_ms - milliseconds_since(hurried->first_seen_busy_), 0);
  }
  // A signal that comes just before a call blocks would otherwise go unnoticed.
  return signals::outlived() != 0 ? unsignallable_slice_ms : forever;
}

int Subshells::patience_for_child() {
  if (!is_hurried()) return 0;
  const Level* level = top_;
  for (const Level* each = level->outermost_hurried_; each != nullptr; each = each->inner_) {
    const SubshellSpec& spec = each->spec_;
    if (spec.is_hurried && (spec.others_run_in_shell == nullptr || !(*spec.others_run_in_shell)()))
      return 0;
  }
  return std::max(child_slice_ms - milliseconds_since(level->outermost_hurried_->first_seen_busy_),
                  0);
}

void Subshells::give_way() {
  Level* level = innermost();
  if (level == nullptr) return;
  if (level->outermost_hurried_ == nullptr) {
    return detach(*level->outermost_detachable_, "a subshell would block");
  }
  while (innermost() != nullptr && level->outermost_hurried_ != nullptr) {
    detach(*level->outermost_hurried_, "a pipeline stage would block");
  }
}

void Subshells::share_time() {
  Level* level = innermost();
  if (level == nullptr) return;
  if (Level* hurried = level->outermost_hurried_) {
    if (patience() == 0) detach(*hurried, "a pipeline stage runs long");
  } else if (signals::outlived() != 0 &&
             milliseconds_since(level->outermost_->first_seen_busy_) >= unwatched_slice_ms) {
    watch(*level);
  }
}

void Subshells::keep_up() {
  if (io_.has_live_captures()) io_.poll_with_captures({-1, 0, 0}, 0);
  share_time();
  notice_signals();
}

void Subshells::notice_signals() {
  const Level* level = innermost();
  if (level == nullptr || signals::pending() == 0) return;
  Level& outermost = *level->outermost_;
  if (outermost.successor != 0) return;  // That program takes the signals now.
  const signals::Set sent = signals::take_sent_to_group();
  const int signal = sent != 0 ? std::countr_zero(sent) + 1 : signals::pending_fatal();
  if (signal == 0) return;
  state_.jobs.abandon_since(outermost.children_mark_);
  throw Unwind{&outermost, signal};
}

void Subshells::end_by_signal(int signal) { throw Unwind{top_, signal}; }

pid_t Subshells::start_writer(int descriptor, std::string_view bytes) noexcept {
  std::optional<signals::Blocked> blocked(std::in_place);
  const pid_t child = fork();
  if (child != 0) return child;
  signals::reset_for_subshell();
  blocked.reset();
  io_.close_all_but(descriptor);
  _exit(sys::write_all(descriptor, bytes));
}

int Subshells::write_from_child(int descriptor, std::string_view bytes) {
  state_.jobs.reserve_child();
  const pid_t child = start_writer(descriptor, bytes);
  if (child < 0) return state::wait_status_for(errno);
  state_.jobs.expect(child);
  return state_.jobs.collect(child, true).value_or(0);
}

int Subshells::feed_from_child(int descriptor, std::string_view bytes) noexcept {
  const pid_t child = start_writer(descriptor, bytes);
  if (child < 0) return errno;
  state_.jobs.note_feeder(child);
  return 0;
}

}  // namespace spry::exec
