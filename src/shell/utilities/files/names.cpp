#include "shell/utilities/files/names.hpp"

#include "base/buffer.hpp"
#include "base/text.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"

namespace spry::utilities {

std::string_view without_trailing_slashes(std::string_view path) {
  while (path.size() > 1 && path.back() == '/') path.remove_suffix(1);
  return path;
}

std::string_view last_component(std::string_view path) {
  path = without_trailing_slashes(path);
  return path == "/" ? path : path.substr(path.rfind('/') + 1);
}

std::string_view folder_of(std::string_view path) {
  path = without_trailing_slashes(path);
  const std::size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return without_trailing_slashes(path.substr(0, slash + 1));
}

std::string path_in(std::string_view folder, std::string_view name) {
  return concatenate({folder, folder.ends_with('/') ? "" : "/", name});
}

Outcome run_basename(Host& host, Arguments arguments) {
  Options options(host, arguments, "+as:");
  bool several = false;
  std::string_view suffix;
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    if (option == 's') suffix = options.value();
    several = true;
  }
  Arguments paths = options.operands();
  if (paths.empty() || (!several && paths.size() > 2)) return unsupported_operands;
  if (!several && paths.size() == 2) {
    suffix = paths[1];
    paths = paths.first(1);
  }
  Buffer text;
  for (const std::string_view path : paths) {
    std::string_view name = last_component(path);
    if (name != suffix && name.ends_with(suffix)) name.remove_suffix(suffix.size());
    text.append(name);
    text.push_back('\n');
  }
  return print(host, arguments, text.view());
}

Outcome run_dirname(Host& host, Arguments arguments) {
  Options options(host, arguments, "");
  if (options.next() != Options::end) return unknown_option;
  if (options.operands().empty()) return unsupported_operands;
  Buffer text;
  for (const std::string_view path : options.operands()) {
    text.append(folder_of(path));
    text.push_back('\n');
  }
  return print(host, arguments, text.view());
}

}  // namespace spry::utilities
