#include "shell/exec/first_variables.hpp"

#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shell/state/search.hpp"

namespace spry::exec {
namespace {

bool has_dot_component(std::string_view path) {
  for (std::size_t dot = path.find("/."); dot != std::string_view::npos;
       dot = path.find("/.", dot + 1)) {
    const std::string_view rest = path.substr(dot + 1);
    const std::string_view component = rest.substr(0, rest.find('/'));
    if (component == "." || component == "..") return true;
  }
  return false;
}

bool names_working_directory(const char* path, int directory) {
  struct stat named {};
  struct stat here {};
  return path != nullptr && *path == '/' && !has_dot_component(path) && stat(path, &named) == 0 &&
         fstatat(directory, ".", &here, 0) == 0 && named.st_dev == here.st_dev &&
         named.st_ino == here.st_ino;
}

void start_directory(state::State& state) {
  const char* inherited = state.variables.exported_text("PWD");
  if (names_working_directory(inherited, state.directory.handle()))
    return state.directory.set_logical_path(inherited);
  state::Variable& pwd = state.variables["PWD"];
  if (const auto path = state.directory.physical_path()) {
    state.directory.set_logical_path(*path);
    state.variables.assign(pwd, std::string_view(*path));
    state.variables.mark_exported(pwd);
  } else {
    state.variables.unset(pwd);
  }
}

}  // namespace

void set_first_variables(state::State& state, io::Table& io) {
  state::Variables& variables = state.variables;
  state.birth.imported_ps4 = variables.get("PS4").value_or("");
  const bool is_nested = state.shell_depth > 0;
  if (!is_nested) state.shell_pid = getpid();
  variables.assign(variables["IFS"], std::string_view(" \t\n"));
  variables.assign(variables["OPTIND"], std::int64_t{1});
  variables.assign(variables["PPID"], std::int64_t{is_nested ? getpid() : getppid()});
  variables.set_default(variables["PATH"], state::standard_path);
  variables.set_default(variables["PS1"], getauxval(AT_EUID) == 0 ? "# " : "$ ");
  variables.set_default(variables["PS2"], "> ");
  variables.set_default(variables["PS4"], "+ ");
  variables.unset(variables["SPRY_VERSION"]);
  variables.set_default(variables["SPRY_VERSION"], SPRY_VERSION);
  start_directory(state);
  if (const auto list = variables.get("SPRY_DISABLE"); list && variables.trusts_environment) {
    if (const std::string_view unknown = state::Shortcuts().disable(*list); !unknown.empty()) {
      io::report(
          state, io,
          {"SPRY_DISABLE: unknown shortcut \"", unknown,
           "\"; the names are vfork, subshell, pipeline, utilities, interpreter, nested and all"});
    }
  }
}

}  // namespace spry::exec
