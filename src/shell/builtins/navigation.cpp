#include "shell/builtins/navigation.hpp"

#include <cerrno>
#include <climits>

#include "shell/state/search.hpp"

namespace spry::builtins {
namespace {

/// A path that is too long for the kernel may still be reached from `here`.
std::string within_reach(const std::string& path, const std::string& here) {
  if (path.size() < PATH_MAX) return path;
  if (path == here) return ".";
  if (path.starts_with(here + '/')) return path.substr(here.size() + 1);
  return here.starts_with(path + '/') && here.rfind('/') == path.size() ? ".." : path;
}

/// Makes `path` absolute, and removes its dots and dot-dots. Returns 0 or an errno value.
int resolve_logically(Context& context, std::string& path, const std::string& here) {
  // An inherited PWD may have spare slashes, so `here` is tidied along with the rest.
  const std::size_t given = path.size();
  if (!path.starts_with('/')) path.insert(0, here.ends_with('/') ? here : here + '/');
  std::string result = path.starts_with("//") && !path.starts_with("///") ? "//" : "/";
  bool is_checked = true;
  for (std::string_view rest = path; !rest.empty();) {
    const std::string_view component = take_until(rest, '/');
    if (component == "..") {
      const int error = is_checked ? 0 : check_directory(context, within_reach(result, here));
      if (error != 0) return error;
      is_checked = true;
      const std::size_t root = result.starts_with("//") ? 2 : 1;
      result.resize(std::max(result.rfind('/'), root));
    } else if (!component.empty() && component != ".") {
      if (!result.ends_with('/')) result += '/';
      result += component;
      is_checked = rest.size() >= given;
    }
  }
  path = std::move(result);
  return 0;
}

}  // namespace

int check_directory(Context& context, const std::string& path) {
  struct stat status {};
  if (const int error = context.io.stat(path.c_str(), status)) return error;
  return S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
}

std::string current_path(Context& context) {
  const state::Directory& directory = context.state.directory;
  if (!directory.logical_path().empty()) return std::string(directory.logical_path());
  return directory.physical_path().value_or("");
}

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

bool is_sought_in_cdpath(std::string_view operand) {
  const std::string_view first = operand.substr(0, operand.find('/'));
  return !first.empty() && first != "." && first != "..";
}

int enter(Context& context, std::string path, const std::string& here, bool physically) {
  state::State& state = context.state;
  physically |= here.empty() && !path.starts_with('/');
  if (const int error = physically ? 0 : resolve_logically(context, path, here)) return error;
  const int error = state.directory.change(within_reach(path, here).c_str(), state.is_undoable());
  if (error != 0) return error;
  state.directory.set_logical_path(physically ? state.directory.physical_path().value_or("")
                                              : path);
  state::forget_relative_locations(state);
  return 0;
}

}  // namespace spry::builtins
