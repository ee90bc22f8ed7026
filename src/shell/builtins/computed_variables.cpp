#include "shell/builtins/computed_variables.hpp"

#include <pwd.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <ctime>

#include "shell/builtins/support.hpp"
#include "shell/state/history.hpp"
#include "shell/syntax/listing.hpp"
#include "spawn/adoption.hpp"
#include "spawn/search.hpp"

namespace spry::builtins {
namespace {

// The variables that no script can name.
constexpr std::string_view random_record = "random state";
constexpr std::string_view seconds_record = "seconds origin";
constexpr std::string_view subshell_record = "subshell offset";

timespec wall_clock() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return now;
}

/// For a shell's start, where the page faults of a first call to the vDSO would cost far more.
std::int64_t seconds_from_kernel() {
  timespec now{};
  syscall(SYS_clock_gettime, CLOCK_REALTIME, &now);
  return now.tv_sec;
}

std::uint32_t random_bits() {
  std::uint32_t bits = 0;
  if (getrandom(&bits, sizeof bits, GRND_NONBLOCK) == sizeof bits) return bits;
  return static_cast<std::uint32_t>(wall_clock().tv_nsec * 2654435761 + getpid());
}

/// Park and Miller's minimal standard generator, in Schrage's form.
std::uint32_t next_seed(std::uint32_t seed) {
  const std::int64_t last = seed == 0 ? 123459876 : seed;
  const std::int64_t next = 16807 * (last % 127773) - 2836 * (last / 127773);
  return static_cast<std::uint32_t>(next < 0 ? next + INT32_MAX : next);
}

std::string path_of_system_bash(state::State& state) {
  Buffer path;
  const std::string list(state.variables.get("PATH").value_or(""));
  const spawn::Found found = spawn::find_program(list.c_str(), "bash", AT_FDCWD, path);
  const bool is_found =
      found.error == 0 && path.view().starts_with('/') && spawn::is_system_bash(found.status);
  return std::string(is_found ? path.view() : "/bin/bash");
}

/// A path that starts this dialect, when the shell was not started by one.
std::string path_of_dialect(state::State& state) {
  const auto* started = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  if (started != nullptr && *started == '/' && std::string_view(started).ends_with("bash")) {
    return started;
  }
  // A build may write it into what it installs.
  if (state.variables.get("SPRY_ADOPT") == "1" && access("/bin/bash", X_OK) == 0)
    return path_of_system_bash(state);
  char own[PATH_MAX];
  const ssize_t size = readlink("/proc/self/exe", own, sizeof own);
  const std::string_view path(own, size > 0 ? static_cast<std::size_t>(size) : 0);
  if (path.ends_with("bash")) return std::string(path);
  const std::string link = concatenate({path.substr(0, path.rfind('/') + 1), "spry-bash"});
  return size > 0 && access(link.c_str(), X_OK) == 0 ? link : "/bin/bash";
}

}  // namespace

std::int64_t ComputedVariables::recall(std::string_view name) {
  std::int64_t number = 0;
  return state_.variables[name].value().integer(number) ? number : 0;
}

void ComputedVariables::keep(std::string_view name, std::int64_t number) {
  state_.variables.assign(state_.variables[name], number);
}

void ComputedVariables::start_counting_seconds(std::int64_t from) {
  keep(seconds_record, seconds_from_kernel() - std::clamp(from, INT64_MIN / 2, INT64_MAX / 2));
}

/// The record has the seed, the last result, and which subshell they are for.
void ComputedVariables::seed_random(std::uint32_t seed, std::uint32_t last) {
  const std::int64_t owner = (state_.subshell_depth() + 1) & 0xffff;
  keep(random_record, owner << 47 | std::int64_t{last} << 32 | seed);
}

std::int64_t ComputedVariables::next_random() {
  const std::int64_t record = recall(random_record);
  const bool is_seeded = record >> 47 == ((state_.subshell_depth() + 1) & 0xffff);
  auto seed = is_seeded ? static_cast<std::uint32_t>(record) : random_bits();
  const auto last = static_cast<std::uint32_t>(record >> 32 & 0x7fff);
  std::uint32_t result = last;
  while (result == last) {
    seed = next_seed(seed);
    result = (seed >> 16 ^ seed) & 0x7fff;
  }
  seed_random(seed, result);
  return result;
}

std::int64_t ComputedVariables::subshell_level() const {
  return state_.subshell_depth() - state_.shell_depth;
}

void ComputedVariables::compute(std::uint8_t which, state::Value& result) {
  switch (static_cast<Special>(which)) {
    case Special::random: return result.set(next_random());
    case Special::secure_random: return result.set(std::int64_t{random_bits()});
    case Special::seconds: return result.set(wall_clock().tv_sec - recall(seconds_record));
    case Special::epoch_seconds: return result.set(std::int64_t{wall_clock().tv_sec});
    case Special::subshell: return result.set(subshell_level() + recall(subshell_record));
    case Special::user: return result.set(std::int64_t{getuid()});
    case Special::effective_user: return result.set(std::int64_t{geteuid()});
    case Special::shell_name: return result.set(state_.shell_name);
    case Special::last_argument: return result.set(state_.recent.last_argument);
    case Special::command_string: return result.set(state_.birth.command_string);
    case Special::history_number:
      return result.set(std::int64_t{state_.history != nullptr ? state_.history->last() : 0});
    case Special::process_id:
      evaluator_.detach("$BASHPID");
      return result.set(std::int64_t{getpid()});
    default: return result.set(std::string_view(text_of(static_cast<Special>(which))));
  }
}

std::string ComputedVariables::text_of(Special which) {
  switch (which) {
    case Special::options: return names_of_set_options(state_.options);
    case Special::shopts: return names_of_set_shopts(state_.options);
    case Special::own_path: return path_of_dialect(state_);
    case Special::epoch_time: {
      const timespec now = wall_clock();
      return concatenate(
          {Decimal(now.tv_sec), ".", Decimal(1'000'000 + now.tv_nsec / 1000).view().substr(1)});
    }
    case Special::login_shell: {
      const passwd* entry = getpwuid(getuid());
      return entry != nullptr && *entry->pw_shell != '\0' ? entry->pw_shell : "/bin/sh";
    }
    case Special::host_name: {
      utsname system{};
      uname(&system);
      return system.nodename;
    }
    default:
      if (const syntax::Word* clause = state_.recent.clause)
        return concatenate({"((", clause->source(), "))"});
      return state_.recent.command != nullptr ? syntax::command_heading(*state_.recent.command)
                                              : "";
  }
}

bool ComputedVariables::take(std::uint8_t which, std::string_view subscript,
                             std::string_view text) {
  const std::int64_t number = parse_padded(text).value_or(0);
  switch (static_cast<Special>(which)) {
    case Special::random: seed_random(static_cast<std::uint32_t>(number), 0); break;
    case Special::seconds: start_counting_seconds(number); break;
    case Special::subshell:
      keep(subshell_record, static_cast<int>(number) - subshell_level());
      break;
    case Special::shell_name: state_.shell_name = shell_names_.intern(text).name; break;
    case Special::last_argument: state_.record_last_argument(std::string(text)); break;
    case Special::aliases: state_.aliases.define(subscript, text); break;
    case Special::directories:
      if (const auto place = static_cast<std::size_t>(parse_decimal(subscript).value_or(0));
          place > 0 && place <= state_.directory_stack.paths().size()) {
        state_.directory_stack.edit()[place - 1] = text;
      }
      break;
    case Special::locations:
      state_.commands.remember(state_.commands.named(subscript), text);
      break;
    case Special::own_path:
    case Special::login_shell:
    case Special::host_name:
    case Special::command_string: return false;
    default: break;
  }
  return true;
}

void ComputedVariables::set_posix_mode(bool on) {
  if (state_.rules == &state::posix_rules) return;
  state_.options.set(state::Option::posix, on);
  state_.follow_posix_option();
}

}  // namespace spry::builtins
