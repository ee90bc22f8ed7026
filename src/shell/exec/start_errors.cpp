#include "shell/exec/start_errors.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <string>

#include "shell/io/report.hpp"
#include "shell/syntax/strays.hpp"
#include "sys/access.hpp"
#include "sys/descriptor.hpp"
#include "sys/error.hpp"

namespace spry::exec {
namespace {

std::optional<std::string> first_line_of(const char* path, const state::State& state) {
  const sys::Descriptor file(
      openat(state.directory.handle(), path, O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  char head[256];
  const ssize_t size = file ? read(file.get(), head, sizeof head) : -1;
  if (size < 0) return std::nullopt;
  const std::string_view text(head, static_cast<std::size_t>(size));
  return std::string(text.substr(0, text.find('\n')));
}

/// The kernel's error may be about the program, or about what it names to run it.
std::string explain(const char* path, int error, const state::State& state) {
  const bool could_run =
      path != nullptr && sys::check_access(state.directory.handle(), path, X_OK, 0) == 0;
  const std::optional<std::string> line = could_run ? first_line_of(path, state) : std::nullopt;
  if (!line || !line->starts_with("#!") ||
      (error != ENOENT && error != ENOTDIR && error != EACCES)) {
    if (error != ENOENT) return std::string(sys::error_text(error));
    return line ? "its dynamic loader was not found" : "not found";
  }
  std::string_view interpreter = std::string_view(*line).substr(2);
  interpreter.remove_prefix(std::min(interpreter.find_first_not_of(" \t"), interpreter.size()));
  interpreter = interpreter.substr(0, interpreter.find_first_of(" \t"));
  if (interpreter.ends_with('\r')) {
    interpreter.remove_suffix(1);
    return concatenate(
        {"its interpreter ", interpreter,
         " is followed by a carriage return (CR): the file has Windows line endings"});
  }
  if (error == ENOENT) return concatenate({"its interpreter ", interpreter, " was not found"});
  return concatenate({"its interpreter ", interpreter, " cannot be run: ", sys::error_text(error)});
}

std::string explain_as_bash(const char* path, int error, const state::State& state) {
  if (path == nullptr) return error == ENOENT ? "command not found" : sys::error_text(error);
  struct stat status {};
  if (fstatat(state.directory.handle(), path, &status, 0) != 0) return sys::error_text(error);
  if (S_ISDIR(status.st_mode)) return sys::error_text(EISDIR);
  return (error == ENOEXEC  ? "cannot execute binary file: "
          : error == ENOENT ? "cannot execute: "
                            : "") +
         explain(path, error, state);
}

std::string_view hint_for(std::string_view name) {
  if (name == "source") return " (source is a bash feature; use . instead, or spry --bash)";
  if (name == "[[") return " ([[ is a bash feature; use [ instead, or spry --bash)";
  if (name.substr(name_length(name)).starts_with('[') &&
      name.find("]=") != std::string_view::npos) {
    return " (arrays are a bash feature; use spry --bash)";
  }
  for (const char* word :
       {"function", "declare", "typeset", "let", "shopt", "pushd", "popd", "mapfile", "select",
        "readarray", "coproc", "disown", "builtin", "dirs", "compgen", "complete"}) {
    if (name == word) return " (that is a bash feature; use spry --bash)";
  }
  return "";
}

}  // namespace

bool is_text_file(const char* path, const state::State& state) {
  const std::optional<std::string> line = first_line_of(path, state);
  if (!line) return true;  // The new shell will say why it cannot be read, or is UTF-16.
  if (syntax::looks_like_utf16(*line)) return true;
  return line->find('\0') == std::string::npos && !line->starts_with("\177ELF");
}

int report_start_failure(std::string_view name, const char* path, spawn::Failure failure,
                         const state::State& state, io::Table& io) {
  const int error = failure.error;
  if (failure.step != spawn::Step::exec) {
    io::report(
        state, io,
        {name, ": cannot start: ", spawn::step_name(failure.step), ": ", sys::error_text(error)});
    return failure.step == spawn::Step::create ? state::status_error : state::status_cannot_run;
  }
  if (state.rules->bash_messages) {
    io::report(state, io,
               {path != nullptr ? path : name, ": ", explain_as_bash(path, error, state)});
    return error == ENOENT ? state::status_not_found : state::status_cannot_run;
  }
  io::report(state, io,
             {name, ": ", explain(path, error, state), error == ENOENT ? hint_for(name) : ""});
  const bool is_missing =
      error == ENOENT || error == ENOTDIR || error == ELOOP || error == ENAMETOOLONG;
  return is_missing ? state::status_not_found : state::status_cannot_run;
}

}  // namespace spry::exec
