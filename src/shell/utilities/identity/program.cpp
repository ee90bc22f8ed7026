#include "shell/utilities/identity/program.hpp"

#include <fcntl.h>

#include <cerrno>
#include <string>

#include "base/text.hpp"
#include "shell/utilities/files/names.hpp"
#include "shell/utilities/identity/constants.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/identity/releases.hpp"
#include "shell/utilities/identity/trust.hpp"
#include "shell/utilities/text/lines.hpp"

namespace spry::utilities {
namespace {

constexpr std::string_view multi_call_name = "coreutils";
constexpr std::size_t longest_script = 512;

bool is_grep_script(const Utility& utility) {
  return utility.name == "egrep" || utility.name == "fgrep";
}

bool is_in_system_folder(std::string_view path) {
  return folder_of(path) == "/usr/bin" || folder_of(path) == "/bin";
}

struct ProgramFile {
  /// Returns null, or why the program may never be imitated.
  const char* open(const char* path) {
    constexpr int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | O_NOFOLLOW;
    constexpr int most_links = 8;
    for (int links = 0; links < most_links; ++links) {
      file = File::from_call(openat(AT_FDCWD, path, flags));
      if (file.error() != ELOOP) break;
      std::optional<std::string> target = read_link(AT_FDCWD, path);
      if (!target) break;
      followed = target->starts_with('/') ? *target : concatenate({folder_of(path), "/", *target});
      path = followed.c_str();
    }
    name = last_component(path);
    if (!file || fstat(file.descriptor(), &status) != 0) return "the program cannot be read";
    if ((status.st_mode & (S_IFMT | S_ISUID | S_ISGID)) != S_IFREG || access(path, X_OK) != 0) {
      return "the program is set-id, or may not be run";
    }
    return is_trusted(file, status) ? nullptr : "another user could have written the program";
  }

  std::string_view read_script(char (&storage)[longest_script]) const {
    const ssize_t size = pread(file.descriptor(), storage, sizeof storage, 0);
    return {storage, size == status.st_size ? static_cast<std::size_t>(size) : 0};
  }

  File file;
  struct stat status;
  std::string followed;
  std::string_view name;  // Once links have been followed.
};

/// One file serves all of coreutils, and it takes long to read.
std::optional<Model> read_multi_call(const ProgramFile& program) {
  static constinit FileStamp last_stamp;
  static constinit std::optional<Model> last_model;
  if (std::exchange(last_stamp, FileStamp::of(program.status)) != FileStamp::of(program.status)) {
    last_model = read_model(program.file, Package::coreutils, {});
  }
  return last_model;
}

std::optional<Model> read_binary(const Utility& utility, const ProgramFile& program) {
  if (is_grep_script(utility)) return std::nullopt;
  if (overlaps(utility.package, Package::awk)) {
    return read_model(program.file, utility.package, {});
  }
  if (utility.package == Package::coreutils && program.name == multi_call_name) {
    return read_multi_call(program);
  }
  // `ls` and `vdir`, for one, have the same constants. Beside uutils, GNU's have a prefix.
  std::string_view name = program.name;
  if (name != utility.name && name.starts_with("gnu")) name.remove_prefix(3);
  const Package package = name == utility.name ? utility.package : Package::none;
  if (package == Package::hostname) return read_model(program.file, package, {});
  // These hold their name only in that of their manual page.
  if (package == Package::util_linux)
    return read_model(program.file, package, concatenate({name, "(1)"}));
  return read_model(program.file, package, utility.name);
}

/// The script is the same in many releases, so this gives the first that has it as it is.
std::optional<Release> read_grep_script(std::string_view script, std::string_view name) {
  const std::string_view first = take_line(script);
  if (first != "#!/bin/sh" && first != "#!/usr/bin/sh") return std::nullopt;
  while (script.starts_with('#')) take_line(script);
  const std::string_view grep = name == "egrep" ? "grep -E" : "grep -F";
  const std::string command = concatenate({"exec ", grep, " \"$@\"\n"});
  constexpr std::string_view naming = "cmd=${0##*/}\n";
  if (script == command || script == concatenate({naming, command})) {
    return Release{Package::grep, version_number(maker_of(Package::grep).oldest())};
  }
  const std::string warning =
      concatenate({"echo \"$cmd: warning: $cmd is obsolescent; using ", grep, "\" >&2\n"});
  if (script != concatenate({naming, warning, command})) return std::nullopt;
  return Release{Package::grep, quirk::egrep_script_warns.from};
}

/// The program of a script that is just "#!PATH/coreutils --coreutils-prog-shebang=NAME".
std::string multi_call_path(std::string_view script, std::string_view name) {
  const std::string ending = concatenate({" --coreutils-prog-shebang=", name, "\n"});
  const std::string_view path = script.substr(0, script.find_first_of(" \t\n"));
  const bool is_plain = path.starts_with("#!/") && script.substr(path.size()) == ending;
  return std::string(is_plain ? path.substr(2) : "");
}

[[gnu::cold]] Program examine_script(const Utility& utility, const ProgramFile& file) {
  constexpr const char* other_script = "not a kind of program that we imitate";
  char storage[longest_script];
  const std::string_view script = file.read_script(storage);
  if (is_grep_script(utility)) {
    const std::optional<Release> release = read_grep_script(script, utility.name);
    if (!release) return {other_script, {}, {}};
    return {nullptr, {*release}, FileStamp::of(file.status), true};
  }
  const std::string path = multi_call_path(script, utility.name);
  if (path.empty() || utility.package != Package::coreutils) return {other_script, {}, {}};
  ProgramFile binary;
  if (const char* reason = binary.open(path.c_str())) return {reason, {}, {}};
  std::optional<Model> model =
      binary.name == multi_call_name ? read_multi_call(binary) : std::nullopt;
  if (!model) return {other_script, {}, {}};
  model->bare_name = BareName::always;
  return {nullptr, *model, FileStamp::of(binary.status)};
}

}  // namespace

Program examine(const Utility& utility, const char* path) {
  ProgramFile file;
  if (const char* reason = file.open(path)) return {reason, {}, {}};
  if (utility.package == Package::ncurses &&
      !is_in_system_folder(file.followed.empty() ? path : file.followed.c_str())) {
    return {"it may have terminal descriptions of its own", {}, {}};
  }
  const std::optional<Model> model = read_binary(utility, file);
  return model ? Program{nullptr, *model, FileStamp::of(file.status)}
               : examine_script(utility, file);
}

}  // namespace spry::utilities
