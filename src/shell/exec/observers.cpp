// Starts what watches a run: the profiler, and the checks of SPRY_VERIFY.

#include "shell/exec/observers.hpp"

#include <unistd.h>

#include <cerrno>
#include <string>

#include "shell/io/report.hpp"
#include "shell/profile/commands.hpp"
#include "shell/profile/format.hpp"
#include "shell/profile/hooks.hpp"
#include "shell/profile/log_file.hpp"
#include "sys/error.hpp"

namespace spry::exec {
namespace {

// What each variable held once this process had acted on it.
std::uint32_t inherited_observers = 0;

std::uint32_t hash_of_observers(state::State& state) {
  std::uint32_t hash = 0;
  for (const char* name : {"SPRY_PROFILE", "SPRY_VERIFY"}) {
    const char* text = state.variables.exported_text(name);
    hash = hash * 31 + (text != nullptr && *text != '\0' ? hash_text(text) : 0);
  }
  return hash;
}

bool names_file(state::State& state, std::string_view variable) {
  return state.variables.trusts_environment && !state.variables.get(variable).value_or("").empty();
}

/// Makes the path absolute, so that it means the same file after `cd` and in other shells.
std::string fix_path(state::State& state, std::string_view variable) {
  std::string path(*state.variables.get(variable));
  const auto directory = path[0] == '/' ? std::nullopt : state.directory.physical_path();
  if (!directory) return path;
  path = concatenate({*directory, "/", path});
  state.variables.assign(state.variables[variable], std::string_view(path));
  return path;
}

[[gnu::cold]] bool start_verifying(state::State& state, io::Table& io) {
  const std::string path = fix_path(state, "SPRY_VERIFY");
  if (profile::open_log(path.c_str())) return true;
  io::report(state, io, {"SPRY_VERIFY: cannot write ", path, ": ", sys::error_text(errno)});
  return false;
}

/// Under make every shell has the same name, and only its command tells it from the others.
std::string label_for(std::string_view command) {
  constexpr std::size_t longest = 60;
  Buffer label;
  label.append("-c '");
  profile::append_printable(label, command, longest);
  label.push_back('\'');
  return std::string(label.view());
}

[[gnu::cold]] bool start_profiling(state::State& state, io::Table& io, const char* option,
                                   std::string_view command) {
  const std::string path = option != nullptr ? option : fix_path(state, "SPRY_PROFILE");
  if (path.empty()) {
    io::report(state, io, {"--profile needs the name of a file to write"});
    return false;
  }
  auto [file, problem, has_records] = profile::open_profile(path.c_str(), option != nullptr);
  if (problem != nullptr) {
    io::report(state, io, {"cannot write the profile ", path, ": ", problem});
    return false;
  }
  profile::Writer writer(state::make_private(std::move(file)), path, state.shell_pid);
  profile::recorder =
      new profile::Recorder(std::move(writer), {state.line, state.origin, state.shell_name},
                            command.empty() ? std::string(state.shell_name) : label_for(command));
  profile::countdown = 1;
  profile::recorder->record_shell(getppid());
  // The first shell finds out now whether writes work. The many that follow it save the call.
  return has_records || profile::recorder->flush();
}

}  // namespace

const char* take_profile_option(std::span<const std::string_view>& words) {
  if (words.empty() || !words[0].starts_with("--")) return nullptr;
  std::string_view path;
  return profile::take_option(words, "--profile", path) ? path.data() : nullptr;
}

bool start_observers(state::State& state, io::Table& io, const char* profile_option,
                     std::string_view command) {
  if (names_file(state, "SPRY_VERIFY") && !start_verifying(state, io)) return false;
  const bool profiles = profile_option != nullptr || names_file(state, "SPRY_PROFILE");
  if (profiles && !start_profiling(state, io, profile_option, command)) return false;
  inherited_observers = hash_of_observers(state);
  return true;
}

bool has_same_observers(state::State& state) {
  return hash_of_observers(state) == inherited_observers;
}

void fix_observers_paths(state::State& state) {
  for (const char* name : {"SPRY_PROFILE", "SPRY_VERIFY"}) {
    if (names_file(state, name)) fix_path(state, name);
  }
}

}  // namespace spry::exec
