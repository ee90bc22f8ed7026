#pragma once

#include <sys/types.h>
#include <termios.h>

#include <cstdint>
#include <list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/ref.hpp"
#include "shell/state/options.hpp"
#include "shell/state/rules.hpp"
#include "shell/state/terminal.hpp"
#include "shell/syntax/tree.hpp"

namespace spry::state {

enum class Phase : std::uint8_t { running, stopped, ended };

/// One stage of a pipeline.
struct Process {
  pid_t pid = 0;                 // 0 if the stage ran in the shell's own process, and so has ended.
  int wait_status = 0;           // As from waitpid, once it has ended or stopped.
  Phase phase = Phase::running;  // Jobs keeps this; a Launch need not set it.
};

/// The exit status that a wait status stands for: 128 plus the number for a signal.
int exit_status_of(int wait_status);

/// The status of a pipeline whose stages have all ended.
int pipeline_status(std::span<const Process> stages, bool pipefail);

/// What to tell the user of a child that died by a signal, such as "Killed" or
/// "Segmentation fault (core dumped)". Empty for an exit, SIGINT and SIGPIPE.
std::string death_notice(int wait_status);

/// bash's long form: a line for each stage, with its pid. The last has no newline.
std::string list_stages(std::span<const Process> stages, const syntax::Node* command);

/// bash's newest coprocess, if `pid` is not 0.
struct Coprocess {
  std::string name;
  pid_t pid = 0;
  int descriptors[2] = {-1, -1};  // The shell's ends: to read from it, and to write to it.
};

/// A job as the evaluator has started it.
struct Launch {
  std::span<Process> stages;
  const syntax::Node* command = nullptr;  // For its text, which is made only if it is asked for.
  Ref<syntax::Unit> unit;                 // Owns `command`.
  pid_t group = 0;                        // 0 without job control.
  bool pipefail = false;
};

struct Job {
  /// The wait status that stands for the whole job, once it has stopped or ended.
  int wait_status() const;

  /// The process that `jobs -p` names.
  pid_t leader() const;

  std::string text() const;

  /// The line that `jobs` writes. `mark` is '+', '-' or a space.
  std::string describe(char mark, bool with_pid) const;
  std::string describe_as_bash(char mark, bool with_pid) const;

  int number = 0;  // 0 once it is known only by its pid.
  Phase phase = Phase::running;
  bool pipefail = false;
  bool has_news = false;  // It has stopped or ended, and the user has not been told.
  bool pid_was_seen = false;
  bool was_listed = false;
  bool follows_bash = false;
  int last_signal_sent = 0;  // By `kill`, so a death by it is no news to `wait`.
  pid_t group = 0;
  std::uint32_t depth = 0;
  std::uint64_t recency = 0;
  std::vector<Process> stages;
  const syntax::Node* command = nullptr;
  Ref<syntax::Unit> unit;
  std::optional<termios> modes;  // The terminal's, when the job was stopped.

  std::list<Job>* list = nullptr;
  std::list<Job>::iterator position;
};

/// What `jobs` shows for the job at `rank` in Jobs::by_currency.
constexpr char currency_mark(std::size_t rank) { return "+- "[rank < 2 ? rank : 2]; }

constexpr std::string_view stopped_jobs_warning = "You have stopped jobs.\n";

/// Every child of this process. Nothing else calls waitpid, so that no status is lost; children
/// that we did not start (orphans, when we are PID 1) are reaped and dropped.
///
/// An in-process subshell never starts a job, so there is nothing to undo: it only sees its
/// parent's jobs, which it can list and signal but not wait for.
class Jobs {
 public:
  /// The arguments are State's. A job belongs to the depth at which it was started.
  Jobs(const std::uint32_t& subshell_depth, const Options& options, const Rules* const& rules);

  /// Call before making a child, so that `expect` cannot run out of memory after it.
  void reserve_child();

  /// After `tries` starts that failed with `error`: sleeps and reaps, if another is worth making.
  [[gnu::cold]] bool await_room(int error, int tries);

  /// Notes a new child, whose status is kept until it is collected or becomes part of a job.
  void expect(pid_t pid);

  /// The wait status of an expected child that has ended, which is then forgotten.
  /// Empty if it still runs and `block` is false. Signals do not interrupt it.
  std::optional<int> collect(pid_t pid, bool block);

  /// Sleeps until that child has ended or a signal has been caught.
  std::optional<int> collect_or_wake(pid_t pid);

  /// Nobody will ask for the statuses of the children expected since `mark`, or for this one's.
  std::size_t expectation_mark() const { return expected_.size(); }
  void abandon_since(std::size_t mark);
  void abandon(pid_t pid);

  /// Notes a child that fills a pipe, and ends about when its reader does.
  void note_feeder(pid_t pid) { feeder_ = pid; }

  /// Makes a job of expected children, and returns its number.
  int add_background(const Launch& launch);

  /// Takes a process substitution, which is a job without a number, and gives the new value for
  /// `background_pid`. If it has run without a process, that is a negative token.
  pid_t add_aside(Process process);

  /// What `$!` shows for that value. A token gets a pid that a process has just given up.
  pid_t reveal(pid_t background_pid);

  /// The wait status that goes with such a pid.
  std::optional<int> status_of_revealed(pid_t pid) const;

  /// Records the children that have ended or stopped. Makes no system call if no job is running.
  void reap();

  /// The same for every child, such as the orphans that process 1 is given.
  void reap_all();

  /// Records only those that have stopped, so that one which has ended can still be signalled.
  void note_stops();

  /// In a forked child: the jobs are now the parent's, and the terminal is not ours to give.
  void forget_children();

  /// The terminal for the next foreground job to take, under job control; -1 if there is none.
  int lend_terminal() { return terminal_.lend(); }

  /// For when that job, or a program to replace the shell, could not be started.
  void regain_terminal();

  struct Outcome {
    int status = 0;
    bool was_interrupted = false;   // By a SIGINT that the user may have typed.
    bool abandons_command = false;  // It was stopped, so what was typed after it must not run.
    std::string notice;             // Whole lines for standard error.
  };

  /// Under job control: waits until the expected children end or stop, and takes the terminal back.
  /// Fills in their statuses.
  Outcome run_in_foreground(const Launch& launch);

  /// Gives the terminal back as it was found, and reaps the shell's own helpers. Call before the
  /// shell exits or execs.
  void release_terminal();

  // For the built-ins and the prompt.

  /// Starts job control. Without a terminal, that leaves only the process groups.
  void start_control(bool interactive);
  void stop_control();

  /// Whether the running shell or subshell started it, and so can wait for it.
  bool is_own(const Job& job) const { return !are_inherited_ && job.depth == depth_; }
  bool has_own_running() const { return running_ > 0 && is_own(live_.front()); }

  Job* by_number(std::int64_t number) const;
  Job* by_pid(pid_t pid) const;

  /// The current job, then the previous one, and so on.
  std::vector<Job*> by_currency() const;

  /// Sleeps until a child changes state. Signals do not interrupt it.
  void await_change() { take_one(Patience::endless); }

  /// Returns 0 or an errno value.
  int send(Job& job, int signal);

  /// Call after signalling a process, or minus a group. The kernel can be slow to say that a
  /// stopped job is on its way again, and `wait` must not return early.
  void note_signal(pid_t target, int signal);

  void resume_in_background(Job& job);
  Outcome resume_in_foreground(Job& job);

  /// Takes an ended job off the list, but keeps its status for `wait` by pid.
  void shelve(Job& job);
  void shelve_ended();

  /// Forgets a job. If it has not ended, `wait` gives 0 for it at once.
  void disown(Job& job);

  /// A job on the list whose last stage a signal has killed, which is then shelved; or null.
  Job* take_killed();
  bool has_killed() const { return has_killed_; }

  /// Those on the list, by number.
  std::vector<Job*> listed() const;
  bool may_have_listed() const { return !by_number_.empty(); }

  void remove(Job& job);
  void remove_ended();

  /// Notes that the user has seen the job's state. One that has ended is removed.
  void mark_reported(Job& job);

  /// Lines about the jobs that were found to have stopped or ended since they were last reported.
  std::string take_news();

  /// Under `set -b`, writes those lines to the shell's own standard error.
  void announce_news();

  /// Whether to refuse an exit because jobs are stopped. It agrees to the next command's.
  bool objects_to_exit();
  void note_prompt() { prompts_until_objection_ -= prompts_until_objection_ > 0 ? 1 : 0; }

  Coprocess coprocess;

 private:
  struct Revealed {
    pid_t token;
    pid_t pid;
  };

  Job& add(const Launch& launch);
  enum class Patience : std::uint8_t { none, until_signal, endless };
  bool take_one(Patience patience);
  std::optional<int> collect(pid_t pid, Patience patience);
  void record(pid_t pid, int wait_status);
  void give_up_on_children();
  void update_phase(Job& job);
  void forget_oldest();
  void release_number(Job& job);
  void retire(Job& job);
  void remember(Revealed ended);
  Outcome await_foreground(Job& job, std::span<Process> results = {});
  std::size_t free_slot();

  const std::uint32_t& depth_;
  const Options& options_;
  const Rules* const& rules_;
  std::vector<Process> expected_;  // Children that belong to no job.
  std::list<Job> live_;
  std::list<Job> ended_;  // Oldest first.
  std::list<Job> kept_;   // Those that ended long ago, but whose pid the script knows.
  std::vector<Job*> by_number_;
  std::unordered_map<pid_t, Job*> by_pid_;
  std::vector<Revealed> revealed_;
  pid_t feeder_ = 0;  // The newest, until it is reaped.
  int tokens_ = 0;
  bool has_killed_ = false;
  bool has_unshelved_ = false;
  Job* newest_ = nullptr;
  std::size_t first_free_ = 0;  // No slot of `by_number_` before this is free.
  std::size_t running_ = 0;
  std::size_t added_since_reaping_ = 0;
  std::uint64_t clock_ = 0;
  int prompts_until_objection_ = 0;
  bool are_inherited_ = false;
  bool is_controlling_ = false;
  bool is_interactive_ = false;
  Terminal terminal_;
};

}  // namespace spry::state
