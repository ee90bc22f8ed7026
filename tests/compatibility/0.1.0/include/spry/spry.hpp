// libspry for C++17 and later: start programs quickly and safely on Linux.
//
//   auto sorted = spry::Command{"sort", "-u"}.capture("b\na\n");
//   if (sorted) use(sorted->out); else report(sorted.error().message());
//
// Errors are returned; only std::bad_alloc and a callback's own exception are thrown. The library
// never exits, prints or installs a signal handler. Any number of threads may start the same
// Command at once, while none changes it or the environment. A Child is for one thread at a time.
// An object that was moved from may only be assigned to or destroyed.

#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#define SPRY_API __attribute__((visibility("default")))

namespace spry {

namespace api {
struct Job;
struct Settings;
}  // namespace api

using Duration = std::chrono::milliseconds;

/// What went wrong, and where.
struct SPRY_API Error {
  std::string step;  ///< "exec", "chdir", "open", "wait"...
  std::string path;  ///< The file that the step was given, or else the program.
  int code = 0;      ///< An errno value.

  /// For example "chdir /x: No such file or directory".
  std::string message() const;
};

/// A value or an Error. Taking the one that is not there throws std::bad_variant_access.
template <class Value = std::monostate>
class [[nodiscard]] Result {
 public:
  Result() = default;
  Result(Value value) : held_(std::move(value)) {}  // NOLINT(google-explicit-constructor)
  Result(Error error) : held_(std::move(error)) {}  // NOLINT(google-explicit-constructor)

  /// True if there is a value. A program that ran and failed is a value: see its Status.
  explicit operator bool() const { return held_.index() == 0; }

  Value& operator*() & { return std::get<0>(held_); }
  const Value& operator*() const& { return std::get<0>(held_); }
  Value operator*() && { return std::get<0>(std::move(held_)); }
  Value* operator->() { return &std::get<0>(held_); }
  const Value* operator->() const { return &std::get<0>(held_); }
  const Error& error() const { return std::get<1>(held_); }

 private:
  std::variant<Value, Error> held_;
};

/// How a process ended.
struct Status {
  int code = 0;    ///< Its exit code, or 128 plus the signal, as a shell would say.
  int signal = 0;  ///< The signal that ended it, or 0 if it exited.

  bool success() const { return code == 0; }
};

/// Where one of a child's standard streams leads.
struct Stream {
  enum class Kind { inherit, pipe, descriptor, file, append, output };

  static Stream inherit() { return {Kind::inherit, -1, {}}; }
  static Stream null() { return file("/dev/null"); }
  /// A pipe whose other end the Child holds.
  static Stream pipe() { return {Kind::pipe, -1, {}}; }
  /// A descriptor of the caller's, which stays the caller's.
  static Stream descriptor(int number) { return {Kind::descriptor, number, {}}; }
  /// Read, or created and truncated. The caller opens it: from its directory, with its rights.
  static Stream file(std::string path) { return {Kind::file, -1, std::move(path)}; }
  static Stream append(std::string path) { return {Kind::append, -1, std::move(path)}; }
  /// For errors only: wherever the output goes.
  static Stream output() { return {Kind::output, -1, {}}; }

  Kind kind;
  int number;
  std::string path;
};

/// How to feed a child and collect from it.
struct Exchange {
  /// Written to the input pipe, which is then closed. A child need not read it all.
  std::string_view input = {};

  /// Past either limit the child is ended as by Child::terminate, and the Output says so.
  std::optional<Duration> timeout = {};
  std::optional<std::size_t> max_size = {};  ///< Of Output::out and Output::err together.
  Duration grace = std::chrono::seconds(1);

  /// If set, these get each piece as it arrives, and it is neither kept nor counted.
  std::function<void(std::string_view)> on_output = {};
  std::function<void(std::string_view)> on_errors = {};
};

struct Output {
  Status status;
  std::string out;
  std::string err;
  bool timed_out = false;
  bool truncated = false;

  /// The program succeeded, and within the limits.
  bool success() const { return status.success() && !timed_out && !truncated; }
};

/// Owns a running program, or all the stages of a pipeline. Destroying it kills and reaps what has
/// not been waited for, as signal(SIGKILL) and wait() would, so it leaves no zombie.
class SPRY_API Child {
 public:
  __attribute__((visibility("hidden"))) explicit Child(std::unique_ptr<api::Job> job);
  Child(Child&& other) noexcept;
  Child& operator=(Child&& other) noexcept;
  ~Child();

  /// The number of stages: 1 for a Command.
  std::size_t size() const;

  /// -1 once the stage has been reaped.
  pid_t pid(std::size_t stage = 0) const;

  /// For event loops: readable once the stage has ended, and closed when it is reaped. It is -1
  /// after that, and on systems without pidfds.
  int pidfd(std::size_t stage = 0) const;

  /// Our ends of the streams that are Stream::pipe(), or -1. They stay the Child's.
  int input() const;
  int output() const;
  int errors() const;
  void close_input();

  /// Writes all of `bytes` to the input pipe. A reader that has gone gives EPIPE, not SIGPIPE.
  Result<> write(std::string_view bytes);

  /// Waits for more from the output pipe. Empty at its end.
  Result<std::string> read();

  /// After spawn_async: waits for the exec, and says how it went. Every wait says so too.
  Result<> started();

  /// Closes the input pipe and waits for every stage. A pipeline's status is that of its last
  /// stage to fail, not counting one that SIGPIPE ended before the last. May be repeated.
  Result<Status> wait();

  /// Empty if a stage is still running. These leave the input open.
  Result<std::optional<Status>> try_wait();
  Result<std::optional<Status>> wait_for(Duration timeout);

  /// Each stage's status, once a wait has succeeded.
  std::vector<Status> statuses() const;

  /// Signals every stage, or the whole process group if one was made for them. After a wait has
  /// succeeded this gives ESRCH, so a reused pid is never hit.
  Result<> signal(int number);

  /// Sends SIGTERM; then SIGKILL, once the stages have ended or `grace` has passed; then waits.
  Result<Status> terminate(Duration grace = std::chrono::seconds(1));

  /// Feeds and drains the pipes together, so that neither side can block the other, until their
  /// end; then waits.
  Result<Output> communicate(const Exchange& exchange = {});

 private:
  std::unique_ptr<api::Job> job_;
};

class Pipeline;

/// A program, and how to start it. No shell is involved: each argument arrives as it is. A bad
/// value, such as text with a NUL in it, is reported when the command is started.
class SPRY_API Command {
 public:
  /// The program, then its arguments. A name without a slash is looked for in the child's PATH,
  /// or in the caller's if the child has none.
  Command(std::initializer_list<std::string_view> words);
  explicit Command(const std::vector<std::string>& words);
  explicit Command(std::string_view program);

  Command(const Command& other);
  Command(Command&& other) noexcept;
  Command& operator=(const Command& other);
  Command& operator=(Command&& other) noexcept;
  ~Command();

  Command& arg(std::string_view argument);
  Command& args(const std::vector<std::string>& arguments);
  /// The name that the program sees as argv[0].
  Command& arg0(std::string_view name);

  /// Edits to the environment that the caller has at the time of the start.
  Command& env(std::string_view name, std::string_view value);
  Command& unset_env(std::string_view name);
  Command& clear_env();

  /// A relative program path starts from here too.
  Command& directory(std::string_view path);

  Command& input(Stream stream);
  Command& output(Stream stream);
  Command& errors(Stream stream);

  /// Gives the child the caller's `source` as `target`. All mappings happen at once, so they may
  /// overlap or swap. A later one for the same target replaces an earlier one.
  Command& map(int source, int target);
  Command& close(int target);
  /// Passes these on under their own numbers, and closes all others but 0, 1, 2 and those mapped.
  Command& keep(const std::vector<int>& descriptors);

  /// Joins a process group. By default makes a new one, which Child then signals as a whole.
  Command& process_group(pid_t group = 0);
  /// Starts a new session, which is also a new group.
  Command& new_session();

  /// By default the child inherits the thread's mask, and ignores what the caller ignores.
  Command& signal_mask(const std::vector<int>& signals);
  Command& default_signals(const std::vector<int>& signals);
  Command& ignore_signals(const std::vector<int>& signals);

  /// As setrlimit.
  Command& limit(int resource, std::uint64_t soft, std::uint64_t hard);
  Command& umask(mode_t mask);

  /// The child gets `signal` when the thread that started it ends. The default is SIGKILL.
  Command& die_with_parent(int signal = 9);

  /// Runs as another user and group. Root's supplementary groups are always replaced by `groups`.
  /// This starts the child by fork, since two users must not share memory.
  Command& user(uid_t user, gid_t group, std::vector<gid_t> groups = {});

  /// Starts the child by plain fork.
  Command& use_fork(bool enabled = true);

  /// Returns once the program has been executed. Streams that were not set are inherited.
  Result<Child> spawn() const;

  /// Returns as soon as the child exists. If a later step fails, the child ends, and
  /// Child::started and every wait return the error. The Command may be changed or destroyed at
  /// once. The caller must not change its own user or group before one of those has returned.
  /// With die_with_parent, this does wait for the exec.
  Result<Child> spawn_async() const;

  /// Spawns and waits.
  Result<Status> run() const;

  /// Spawns and communicates. Streams that were not set are pipes.
  Result<Output> capture(std::string_view input = {}) const;
  Result<Output> capture(const Exchange& exchange) const;

 private:
  friend class Pipeline;

  std::unique_ptr<api::Settings> settings_;
};

/// Commands that run together, each writing to the next. As in a shell, a stream that a stage sets
/// for itself wins over the pipe. Stages whose errors are piped share one pipe.
class SPRY_API Pipeline {
 public:
  Pipeline() = default;
  Pipeline(std::initializer_list<Command> stages) : stages_(stages) {}

  Pipeline& then(Command stage);

  /// Puts all the stages in one new process group.
  Pipeline& process_group();

  /// As for Command. If a stage cannot start, those before it are killed and reaped.
  Result<Child> spawn() const;
  Result<Status> run() const;
  Result<Output> capture(std::string_view input = {}) const;
  Result<Output> capture(const Exchange& exchange) const;

 private:
  __attribute__((visibility("hidden"))) Result<Child> start(bool capture) const;

  std::vector<Command> stages_;
  bool grouped_ = false;
};

inline Pipeline operator|(Pipeline left, Command right) {
  left.then(std::move(right));
  return left;
}

inline Pipeline operator|(Command left, Command right) {
  return Pipeline() | std::move(left) | std::move(right);
}

}  // namespace spry
