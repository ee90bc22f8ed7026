#include "shell/exec/utility_host.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "shell/exec/verify.hpp"
#include "shell/profile/format.hpp"
#include "shell/profile/hooks.hpp"
#include "shell/utilities/identity/identity.hpp"
#include "shell/utilities/table.hpp"
#include "sys/preload.hpp"

namespace spry::exec {
namespace {

constexpr const char* job_needs_process = "a job needs a process";

/// Thrown when the utility's own write would have killed the real program.
struct Killed {
  int signal;
};

bool substitutes_process(const Program& program) {
  if (program.node == nullptr || program.node->kind != syntax::NodeKind::simple) return false;
  return std::ranges::any_of(
      program.node->as<syntax::Simple>().words, [](const syntax::Word& word) {
        return word.count == 1 && word.first->kind == syntax::PartKind::input_process;
      });
}

class ShellHost final : public utilities::Host {
 public:
  explicit ShellHost(const UtilityCall& call) : call_(call), state_(call.state), io_(call.io) {}

  bool has_used_streams() const { return has_used_streams_; }

  int directory() override { return state_.directory.handle(); }
  const char* environment(std::string_view name) override {
    return state_.variables.exported_text(name);
  }
  mode_t umask() override { return state_.umask(); }

  utilities::Endpoint endpoint(int descriptor) override {
    using Kind = utilities::Endpoint::Kind;
    if (!io_.is_open(descriptor)) return {};
    const int real = io_.kernel_descriptor(descriptor);
    return {real >= 0 ? Kind::kernel : Kind::memory, real};
  }

  std::optional<std::string_view> peek_input(std::size_t limit) override {
    if (is_named_pipe(STDIN_FILENO)) return std::nullopt;
    has_peeked_input_ = true;
    // A peek that throws may have lost input.
    const bool had_used_streams = std::exchange(has_used_streams_, true);
    // One that changes files, such as tee, would have made them before it read.
    const bool is_at_leisure = !held_ && !call_.subshells.is_hurried();
    const auto input =
        with_signals([&] { return io_.peek_all(STDIN_FILENO, limit, is_at_leisure); });
    has_used_streams_ = had_used_streams;
    return input;
  }

  void consume_input(std::size_t size) override {
    has_used_streams_ = true;
    if (size > 0) io_.consume_peeked(STDIN_FILENO, size);
  }

  int write(int descriptor, std::string_view bytes) override {
    int signal = 0;
    has_used_streams_ = true;
    const int error = with_signals([&] { return io_.write(descriptor, bytes, &signal); });
    if (signal != 0) throw Killed{signal};
    if (descriptor == STDOUT_FILENO && !bytes.empty()) has_unchecked_output_ = error == 0;
    return error;
  }

  int close_output() override {
    return std::exchange(has_unchecked_output_, false) ? io_.close_error(STDOUT_FILENO) : 0;
  }

  /// A real program would outlive a shell that is killed, so a change to files must not be left
  /// half done. Signals still get through while a read or write waits.
  bool begin_changes() override {
    call_.subshells.before_effect();
    hold_signals();
    return true;
  }

  void hold_signals() {
    has_used_streams_ = true;
    if (!held_) held_.emplace();
  }

  std::optional<std::string_view> peek_pipe(int descriptor, std::size_t limit) override {
    if (is_named_pipe(descriptor) ||
        (has_peeked_input_ && io_.stream(descriptor) == io_.stream(STDIN_FILENO)))
      return std::nullopt;
    // Where the pipe outlasts the command, take only what the real one's first read would.
    const bool is_own = substitutes_process(call_.program);
    if (!is_own) limit = std::min<std::size_t>(limit, PIPE_BUF);
    const auto bytes = with_signals([&] { return io_.peek_whole_pipe(descriptor, limit, is_own); });
    if (bytes) named_pipes_.push_back({descriptor, bytes->size()});
    return bytes;
  }

  /// Call once the utility has ended without declining.
  void empty_named_pipes() {
    for (const auto& [descriptor, size] : named_pipes_) io_.consume_peeked(descriptor, size);
  }

  int commit(FunctionRef<int()> work) override {
    has_used_streams_ = true;
    held_.reset();
    return call_.programs.commit_utility([&] {
      try {
        return work();
      } catch (const Killed& killed) {
        return call_.programs.end_utility_by(killed.signal);
      }
    });
  }

  void tick() override {
    if (!held_) call_.subshells.keep_up();
  }

  char* const* whole_environment() override {
    char* const* given = call_.program.environment;
    return given != nullptr ? given : state_.variables.environment_for(call_.location.path);
  }

  bool may_run_commands() override {
    constexpr int deepest = 8;
    return call_.programs.utility_depth() <= deepest;
  }

  int run(const utilities::Command& command) override {
    return call_.programs.run_for_utility(command);
  }

  std::optional<int> sleep(std::int64_t microseconds) override {
    return call_.programs.sleep_for_utility(microseconds);
  }

 private:
  struct NamedPipe {
    int descriptor;
    std::size_t size;
  };

  bool is_named_pipe(int descriptor) {
    return std::ranges::any_of(named_pipes_, [&](const NamedPipe& pipe) {
      return io_.stream(pipe.descriptor) == io_.stream(descriptor);
    });
  }

  template <typename Call>
  std::invoke_result_t<Call> with_signals(Call call) {
    if (!held_) return call();
    held_.reset();
    const auto result = call();
    held_.emplace();
    return result;
  }

  const UtilityCall& call_;
  state::State& state_;
  io::Table& io_;
  std::optional<state::signals::Blocked> held_;
  std::vector<NamedPipe> named_pipes_;
  bool has_peeked_input_ = false;
  bool has_used_streams_ = false;
  bool has_unchecked_output_ = false;
};

const utilities::Utility* utility_for(const Program& program) {
  if (program.command != nullptr)
    return static_cast<const utilities::Utility*>(program.command->utility);
  const std::string_view name = program.arguments[0];
  return utilities::find_utility(name.substr(name.rfind('/') + 1));
}

/// Null if the file cannot be pinned down.
const utilities::Identity* identity_of(const utilities::Utility& utility,
                                       const state::Location& location, ShellHost& host) {
  if (location.path[0] != '/') return nullptr;
  if (location.status) return &utilities::identify(utility, location.path, *location.status, host);
  struct stat status {};
  if (stat(location.path, &status) != 0) return nullptr;
  return &utilities::identify(utility, location.path, status, host);
}

/// Whether exec is sure to take the arguments and the environment.
bool fits_exec(const Program& program, char* const* environment) {
  // Linux takes this much under any limit, and refuses any one string that is longer.
  constexpr std::size_t always = std::size_t{128} * 1024;
  std::size_t total = PATH_MAX;
  std::size_t longest = 0;
  const auto count = [&](std::string_view text) {
    total += text.size() + 1 + sizeof(char*);
    longest = std::max(longest, text.size());
  };
  std::ranges::for_each(program.arguments, count);
  for (; *environment != nullptr; ++environment) count(*environment);
  return total < always || (longest < always && std::cmp_less(total, sysconf(_SC_ARG_MAX)));
}

/// Such variables make the loader print or do things before, or instead of, the program.
bool instructs_loader(char* const* environment) {
  for (; *environment != nullptr; ++environment) {
    if (std::strncmp(*environment, "LD_", 3) != 0) continue;
    const std::string_view rest = *environment + 3;
    for (const char* name :
         {"AUDIT=", "DEBUG=", "PROFILE=", "SHOW_AUXV=", "TRACE_LOADED_OBJECTS="}) {
      if (rest.starts_with(name)) return true;
    }
  }
  return false;
}

utilities::Outcome imitate_on(ShellHost& host, const utilities::Utility& utility,
                              const utilities::Model& model, const UtilityCall& call) {
  const auto outcome = utilities::imitate(utility, model, host, call.program.arguments);
  if (outcome.declined == nullptr) host.empty_named_pipes();
  return outcome;
}

utilities::Outcome run_on_host(const utilities::Utility& utility, const utilities::Model& model,
                               ShellHost& host, const UtilityCall& call) {
  if (utility.effect != utilities::Effect::only_prints) {
    if (utility.effect == utilities::Effect::makes_random_name) {
      host.hold_signals();
    } else {
      host.begin_changes();
    }
    return imitate_on(host, utility, model, call);
  }
  const std::string_view log = call.state.variables.get("SPRY_VERIFY").value_or("");
  if (!log.empty()) return verify(utility, model, host, call, std::string(log));
  try {
    return imitate_on(host, utility, model, call);
  } catch (const std::bad_alloc&) {
    if (host.has_used_streams()) throw;
    return utilities::decline("out of memory");
  }
}

utilities::Outcome run(const utilities::Utility& utility, const UtilityCall& call) {
  if (sys::has_system_preload()) return utilities::decline("/etc/ld.so.preload");
  ShellHost host(call);
  const utilities::Identity* identity = identity_of(utility, call.location, host);
  if (identity == nullptr) return utilities::decline(utilities::relative_program);
  if (identity->refusal != nullptr) return utilities::decline(identity->refusal);
  char* const* environment = call.state.variables.environment();
  if (!fits_exec(call.program, environment)) return utilities::decline("too long for exec");
  if (instructs_loader(environment)) return utilities::decline("a variable for the dynamic loader");
  if (call.is_job) {
    // It would take a process either way, and scripts look for this one by its name.
    if (utility.name == "sleep") return utilities::decline(job_needs_process);
    call.subshells.detach_innermost(job_needs_process);
  }
  call.io.give_back_read_ahead();
  try {
    const utilities::Outcome outcome = run_on_host(utility, identity->model, host, call);
    if (profile::recorder != nullptr && outcome.declined != nullptr)
      profile::recorder->note_option(host.last_option);
    return outcome;
  } catch (const Killed& killed) {
    return {call.programs.end_utility_by(killed.signal)};
  }
}

}  // namespace

std::optional<int> try_utility(const UtilityCall& call) {
  const utilities::Utility* utility = utility_for(call.program);
  if (utility == nullptr) return std::nullopt;
  if (profile::recorder != nullptr) profile::recorder->start_utility();
  const utilities::Outcome outcome = run(*utility, call);
  if (profile::recorder != nullptr) profile::recorder->end_utility(utility->name, outcome.declined);
  return outcome.declined == nullptr ? std::optional(outcome.status) : std::nullopt;
}

void announce_program(const Program& program, state::State& state, bool is_exec) {
  const char* reason = profile::no_own_version.data();
  if (utility_for(program) != nullptr) {
    reason = !state.shortcuts().utilities ? state.why_shortcuts_are_off()
             : is_exec                    ? "exec replaces the shell"
                                          : job_needs_process;
  }
  profile::recorder->prepare_program(program.arguments, reason);
  if (is_exec) profile::recorder->record_exec();
}

}  // namespace spry::exec
