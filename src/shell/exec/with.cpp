#include "shell/exec/with.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <string>

#include "shell/exec/observers.hpp"
#include "shell/exec/shell_calls.hpp"
#include "shell/profile/commands.hpp"
#include "spawn/engine.hpp"
#include "sys/own_program.hpp"

namespace spry::exec {

namespace {

constexpr std::string_view library_name = "libspry-with.so";

/// Empty if it is nowhere: as installed, as built, or beside the shell.
std::string find_library() {
  for (const char* folder : {SPRY_LIBRARIES_FROM_PROGRAMS "/", "../lib/", ""}) {
    char path[PATH_MAX];
    if (realpath(sys::beside_own_program(concatenate({folder, library_name})).c_str(), path) !=
        nullptr)
      return path;
  }
  return {};
}

void export_text(state::Variables& variables, std::string_view name, std::string_view text) {
  variables.assign(variables[name], text);
  variables.mark_exported(variables[name]);
}

void add_to_list(state::Variables& variables, std::string_view name, std::string_view item) {
  const std::string_view list = variables.get(name).value_or("");
  if (list.find(item) == std::string_view::npos)
    export_text(variables, name, concatenate({list, list.empty() ? "" : ":", item}));
}

/// Where it does, as on Debian, `configure` moves on to bash, and many a project counts on that.
bool system_sh_lacks_line_numbers() {
  const char* const words[] = {"sh", "-c", "exit ${LINENO:+1}0", nullptr};
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): execve's type.
  char* const* argv = const_cast<char* const*>(words);
  const spawn::Started probe = spawn::start({.path = "/bin/sh", .argv = argv, .envp = argv + 3});
  int status = 1;
  return !probe.failure && waitpid(probe.pid, &status, 0) == probe.pid && status == 0;
}

/// Null, or what is wrong.
const char* arrange_adoption(state::Variables& variables) {
  if (!variables.trusts_environment) return "a set-id shell preloads nothing";
  const std::string library = find_library();
  if (library.empty()) return "cannot find libspry-with.so, which is installed with the shell";
  if (library.find(':') != std::string::npos)
    return "the path of libspry-with.so holds a colon, which the loader cannot take";
  // In LD_PRELOAD a space divides paths too.
  const bool has_space = library.find(' ') != std::string::npos;
  if (has_space) add_to_list(variables, "LD_LIBRARY_PATH", library.substr(0, library.rfind('/')));
  add_to_list(variables, "LD_PRELOAD", has_space ? library_name : library);
  export_text(variables, "SPRY_ADOPT", "1");
  export_text(variables, "SPRY_SHELL", path_of_spry());
  if (system_sh_lacks_line_numbers()) export_text(variables, "SPRY_SH_LACKS", "LINENO");
  return nullptr;
}

/// Empties the file, and has every shell below add to it.
const char* arrange_profile(state::Variables& variables, const char* path) {
  if (const char* problem = profile::open_profile(path, true).problem) return problem;
  export_text(variables, "SPRY_PROFILE", path);
  return nullptr;
}

}  // namespace

char* const* without_own_library(char* const* environment, Arena& arena) {
  constexpr std::string_view start = "LD_PRELOAD=";
  const std::size_t count = entries_of(environment).size();
  char** const entries = arena.allocate_array<char*>(count + 1);
  std::copy_n(environment, count + 1, entries);
  for (char*& entry : std::span(entries, count)) {
    const std::string_view list = entry;
    const std::size_t name = list.find(library_name);
    if (!list.starts_with(start) || name == std::string_view::npos) continue;
    const std::size_t first = std::max(list.find_last_of(": ", name) + 1, start.size());
    entry = arena.allocate_array<char>(list.size() + 1);
    char* const rest = std::ranges::copy(list.substr(0, first), entry).out;
    *std::ranges::copy(list.substr(name + library_name.size()), rest).out = '\0';
  }
  return entries;
}

std::optional<int> run_with(Shell& shell, Arguments words) {
  const char* profile = take_profile_option(words);
  if (words.empty() || words[0] != "--with") return std::nullopt;
  state::State& state = shell.state;
  const Arguments command = words.subspan(words.size() > 1 && words[1] == "--" ? 2 : 1);
  if (const char* problem =
          command.empty() ? "a command must follow" : arrange_adoption(state.variables)) {
    fail(state, shell.io, {"--with: ", problem});
    return state.status;
  }
  if (const char* problem =
          profile != nullptr ? arrange_profile(state.variables, profile) : nullptr) {
    fail(state, shell.io, {"cannot write the profile ", profile, ": ", problem});
    return state.status;
  }
  fix_observers_paths(state);
  state.variables.import_foreign();
  state.variables.set_default(state.variables["PATH"], state::standard_path);
  shell.programs.replace_shell({.arguments = command});
  return state.status;
}

}  // namespace spry::exec
