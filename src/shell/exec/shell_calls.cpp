#include "shell/exec/shell_calls.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "shell/exec/start_errors.hpp"
#include "shell/exec/startup.hpp"
#include "spawn/adoption.hpp"
#include "spawn/search.hpp"
#include "spawn/shebang.hpp"
#include "sys/access.hpp"
#include "sys/own_program.hpp"

namespace spry::exec {

using spawn::last_name;

std::string path_of_spry() {
  const std::string path = sys::own_program();
  return last_name(path) == "spry-host" ? sys::beside_own_program("spry") : path;
}

const std::string& ShellFinder::own_path() {
  if (own_path_) return *own_path_;
  own_path_ = path_of_spry();
  own_ = identity_of(own_path_->c_str());
  if (own_ == Identity()) own_path_->clear();
  return *own_path_;
}

ShellFinder::Identity ShellFinder::identity_of(const char* path) const {
  struct stat status {};
  return fstatat(state_.directory.handle(), path, &status, 0) == 0 ? identity_of(status)
                                                                   : Identity();
}

bool ShellFinder::may_run(const char* path, const struct stat& status) const {
  return S_ISREG(status.st_mode) && (status.st_mode & (S_ISUID | S_ISGID)) == 0 &&
         sys::check_access(state_.directory.handle(), path, X_OK, 0) == 0;
}

Arguments ShellFinder::joined(std::initializer_list<Arguments> lists) {
  std::size_t size = 0;
  for (const Arguments list : lists) size += list.size();
  auto* const all = arena_.allocate_array<std::string_view>(size);
  auto* next = all;
  for (const Arguments list : lists) next = std::ranges::copy(list, next).out;
  return {all, size};
}

ShellCall ShellFinder::renamed(const ShellCall& call, std::string_view own_name) {
  const std::string_view head[] = {own_name, "--bash", "--posix"};
  std::size_t size = 1;
  if (names_bash(call.argv[0]) && !names_bash(own_name))
    size = last_name(own_name) == "sh" || own_name == "-sh" ? 3 : 2;
  return {joined({Arguments(head, size), call.argv.subspan(1)}), true, {}, call.program};
}

/// The program's arguments are `head`, which starts with its name, and then `rest`.
std::optional<ShellCall> ShellFinder::call_of_program(const char* path, const struct stat& status,
                                                      Arguments head, Arguments rest) {
  if (own_path().empty()) return std::nullopt;
  if (identity_of(status) == own_)
    return may_run(path, status) ? std::optional(ShellCall{joined({head, rest})}) : std::nullopt;
  if (!sees_system_shells_ || !spawn::is_system_shell(path, status, head[0]) ||
      !may_run(path, status))
    return std::nullopt;
  const Arguments argv = joined({head, rest});
  return spawn::takes_arguments(argv.subspan(1)) ? std::optional(ShellCall{argv, true})
                                                 : std::nullopt;
}

/// `text` is how the file starts.
std::optional<ShellCall> ShellFinder::call_of_script(const char* path, std::string_view text,
                                                     Arguments arguments) {
  const std::string_view script = arena_.copy(path);
  if (!text.starts_with("#!")) {
    if (!is_text_file(path, state_)) return std::nullopt;
    const std::string_view head[] = {name_for_own_dialect(state_), "--", script};
    return ShellCall{joined({head, arguments})};
  }
  const std::optional<spawn::Shebang> line = spawn::parse_shebang(text);
  if (!line) return std::nullopt;
  std::vector<std::string_view> head{arena_.copy(line->interpreter)};
  if (!line->argument.empty()) head.push_back(arena_.copy(line->argument));
  Buffer found;
  found.append(head[0]);
  struct stat status {};
  if (fstatat(state_.directory.handle(), found.c_str(), &status, 0) != 0) return std::nullopt;
  const bool is_through_env =
      head.size() == 2 && (head[0] == "/usr/bin/env" || head[0] == "/bin/env");
  if (is_through_env) {
    const char* list = state_.variables.exported_text("PATH");
    if (list == nullptr || head[1].starts_with('-') ||
        head[1].find_first_of("=/") != std::string_view::npos)
      return std::nullopt;
    const spawn::Found program =
        spawn::find_program(list, head[1], state_.directory.handle(), found);
    if (program.error != 0) return std::nullopt;
    status = program.status;
    head.erase(head.begin());
  }
  head.push_back(script);
  std::optional<ShellCall> call = call_of_program(found.c_str(), status, head, arguments);
  if (call && !is_through_env) call->script = script;
  return call;
}

std::optional<ShellCall> ShellFinder::find(Arguments arguments, const state::Location& location,
                                           bool sees_system_shells) {
  sees_system_shells_ = sees_system_shells;
  const char* path = location.path;
  const std::uint32_t hash = hash_text(path);
  std::uint32_t& known = machine_code_[hash % machine_code_.size()];
  struct stat status = location.status.value_or(decltype(status){});
  if (known == hash ||
      (!location.status && fstatat(state_.directory.handle(), path, &status, 0) != 0) ||
      !S_ISREG(status.st_mode))
    return std::nullopt;
  if (auto call = call_of_program(path, status, arguments.first(1), arguments.subspan(1)))
    return call;
  const sys::Descriptor file(
      openat(state_.directory.handle(), path, O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  char head[spawn::shebang_room];
  const ssize_t size = file ? read(file.get(), head, sizeof head) : -1;
  if (size < 0) return std::nullopt;
  const std::string_view text(head, static_cast<std::size_t>(size));
  if (!text.starts_with("\177ELF"))
    return may_run(path, status) ? call_of_script(path, text, arguments.subspan(1)) : std::nullopt;
  // The system's shells may yet be adopted, and a relative path may come to mean another file.
  if (*path == '/' && last_name(path) != "sh" && last_name(path) != "bash") known = hash;
  return std::nullopt;
}

}  // namespace spry::exec
