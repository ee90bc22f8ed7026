#include "shell/exec/utility_host.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <type_traits>
#include <utility>

#include "shell/exec/verify.hpp"
#include "shell/profile/format.hpp"
#include "shell/profile/hooks.hpp"
#include "shell/utilities/identity/identity.hpp"
#include "shell/utilities/table.hpp"
#include "sys/preload.hpp"

namespace spry::exec {
namespace {

/// Thrown when the utility's own write would have killed the real program.
struct Killed {
  int signal;
};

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
    // A peek that throws may have lost input.
    const bool had_used_streams = std::exchange(has_used_streams_, true);
    const auto input = with_signals([&] { return io_.peek_all(STDIN_FILENO, limit); });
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
    has_used_streams_ = true;
    call_.programs.before_effect();
    if (!held_) held_.emplace();
    return true;
  }

  char* const* whole_environment() override {
    return state_.variables.environment_for(call_.location.path);
  }

 private:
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

utilities::Outcome run_on_host(const utilities::Utility& utility, const utilities::Model& model,
                               ShellHost& host, const UtilityCall& call) {
  if (!utility.only_prints) {
    host.begin_changes();
    return utilities::imitate(utility, model, host, call.program.arguments);
  }
  const std::string_view log = call.state.variables.get("SPRY_VERIFY").value_or("");
  if (!log.empty()) return verify(utility, model, host, call, std::string(log));
  try {
    return utilities::imitate(utility, model, host, call.program.arguments);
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
                                          : "a job needs a process";
  }
  profile::recorder->prepare_program(program.arguments, reason);
  if (is_exec) profile::recorder->record_exec();
}

}  // namespace spry::exec
