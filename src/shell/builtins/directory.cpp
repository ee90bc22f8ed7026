// cd and pwd.

#include <cerrno>

#include "shell/builtins/all.hpp"
#include "shell/builtins/navigation.hpp"
#include "shell/builtins/support.hpp"
#include "sys/error.hpp"

namespace spry::builtins {
namespace {

struct Destination {
  std::string path;
  bool is_announced = false;
};

Destination search_cdpath(Context& context, std::string_view operand) {
  std::string_view list = context.state.variables.get("CDPATH").value_or("");
  while (!list.empty() && is_sought_in_cdpath(operand)) {
    const std::string_view entry = take_until(list, ':');
    std::string path =
        concatenate({entry, entry.empty() || entry.ends_with('/') ? "" : "/", operand});
    if (check_directory(context, path) == 0) return {std::move(path), !entry.empty()};
  }
  return {std::string(operand)};
}

bool is_writable(Context& context, const state::Variable& variable) {
  return !variable.is_readonly() || refuse_readonly(context, variable);
}

void export_path(Context& context, state::Variable& variable, std::string_view path) {
  context.state.variables.assign(variable, path);
  context.state.variables.mark_exported(variable);
}

std::optional<Destination> choose_destination(Context& context, Arguments operands) {
  state::Variables& variables = context.state.variables;
  if (operands.empty()) {
    const std::string_view home = variables.get("HOME").value_or("");
    return search_cdpath(context, home.empty() ? "." : home);
  }
  if (operands[0].empty()) {
    context.complain({"the directory's name is empty"});
  } else if (operands[0] != "-") {
    return search_cdpath(context, operands[0]);
  } else if (const auto previous = variables.get("OLDPWD"); previous && !previous->empty()) {
    return Destination{std::string(*previous), true};
  } else {
    context.complain({"OLDPWD is not set"});
  }
  return std::nullopt;
}

bool leads_here(Context& context, const char* path) {
  struct stat named {};
  struct stat here {};
  const int error = context.io.stat(path, named);
  if (error != 0) return error == ENAMETOOLONG || error == EACCES;
  return context.io.stat(".", here) != 0 ||
         (named.st_dev == here.st_dev && named.st_ino == here.st_ino);
}

}  // namespace

Result run_cd(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "LPe");
  bool physically = false;
  bool needs_path = false;
  while (const char letter = options.next()) {
    needs_path |= letter == 'e';
    if (letter != 'e') physically = letter == 'P';
  }
  if (options.failed()) return state::status_error;
  const auto destination = choose_destination(context, options.operands());
  state::Variable& pwd = context.state.variables["PWD"];
  state::Variable& oldpwd = context.state.variables["OLDPWD"];
  if (!destination || !is_writable(context, pwd) || !is_writable(context, oldpwd)) {
    return state::status_error;
  }

  const std::string previous = current_path(context);
  if (const int error = enter(context, destination->path, previous, physically)) {
    return fail(context, {"can't cd to ", destination->path, ": ", sys::error_text(error)});
  }
  const std::string_view path = context.state.directory.logical_path();
  export_path(context, oldpwd, previous);
  export_path(context, pwd, path);
  if (path.empty()) {
    context.complain({"cannot find the path of the new directory"});
    return physically && needs_path ? 1 : 0;
  }
  if (destination->is_announced) print(context, {path, "\n"});
  return 0;
}

Result run_pwd(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "LP");
  const bool physically = options.last() == 'P';
  if (options.failed()) return state::status_error;
  const state::Directory& directory = context.state.directory;
  const std::string_view logical = physically ? "" : directory.logical_path();
  if (logical.empty() || !leads_here(context, logical.data())) {
    if (const auto physical = directory.physical_path()) {
      print(context, {*physical, "\n"});
      return 0;
    }
    if (logical.empty()) {
      context.complain({"cannot find the current directory: ", sys::error_text(errno)});
      return 1;
    }
  }
  print(context, {logical, "\n"});
  return 0;
}

}  // namespace spry::builtins
