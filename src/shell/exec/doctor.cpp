#include "shell/exec/doctor.hpp"

#include <fcntl.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <vector>

#include "base/text.hpp"
#include "shell/state/shortcuts.hpp"
#include "shell/utilities/identity/forms.hpp"
#include "shell/utilities/identity/identity.hpp"
#include "shell/utilities/identity/record.hpp"
#include "shell/utilities/identity/releases.hpp"
#include "shell/utilities/table.hpp"
#include "spawn/clone.hpp"
#include "spawn/search.hpp"
#include "sys/error.hpp"
#include "sys/own_program.hpp"
#include "sys/preload.hpp"
#include "sys/raw.hpp"
#include "sys/write.hpp"

namespace spry::exec {
namespace {

constexpr int checkup_trouble = 2;

/// A system call that a shortcut needs. It is tried with arguments that can only fail.
struct KernelNeed {
  const char* name;
  long number;
  const char* purpose;
};

constexpr KernelNeed kernel_needs[] = {
    {"clone3", sys::call_clone3, "starting a program without resetting each signal"},
    {"openat2", 437, "utilities on paths that have links"},
    {"pidfd_open", 434, "waiting for a program and its output at once"},
    {"memfd_create", SYS_memfd_create, "large here-documents without a file"},
    {"tee", SYS_tee, "reading a pipe by blocks"},
};

struct OwnEnvironment final : utilities::Environment {
  const char* environment(std::string_view name) override {
    return std::getenv(std::string(name).c_str());
  }
};

[[gnu::cold]] int fail_checkup(std::initializer_list<std::string_view> pieces) {
  sys::write_all(STDERR_FILENO, concatenate({"spry: ", concatenate(pieces), "\n"}));
  return checkup_trouble;
}

class Doctor {
 public:
  [[gnu::cold]] int run() {
    check_settings();
    check_kernel();
    check_records();
    text_ += "\nUtilities\n";
    for (const utilities::Utility& utility : utilities::all_utilities()) check(utility);
    text_ += is_all_fast_ ? "\nAll is fast.\n" : "\nWhat is marked ! is right, but slower.\n";
    if (const int error = sys::write_all(STDOUT_FILENO, text_)) {
      return fail_checkup({"write error: ", sys::error_text(error)});
    }
    return is_all_fast_ ? 0 : 1;
  }

 private:
  [[gnu::cold]] void add_row(bool is_fast, std::initializer_list<std::string_view> cells) {
    constexpr std::size_t stops[] = {16, 36, 57};
    is_all_fast_ &= is_fast;
    std::string row = is_fast ? " " : "!";
    for (std::size_t column = 0; const std::string_view cell : cells) {
      row.resize(std::max(row.size() + 1, column == 0 ? 0 : stops[column - 1]), ' ');
      row += cell;
      ++column;
    }
    text_ += row + "\n";
  }

  [[gnu::cold]] void check_settings() {
    const auto value = [](const char* name) {
      const char* text = std::getenv(name);
      return std::string_view(text == nullptr ? "" : text);
    };
    state::Shortcuts shortcuts;
    shortcuts.disable(value("SPRY_DISABLE"));
    if (!shortcuts.utilities) utilities_off_ = "SPRY_DISABLE";
    if (sys::may_watch_files(value("LD_PRELOAD"))) utilities_off_ = "LD_PRELOAD is set";
    if (sys::has_system_preload()) utilities_off_ = "/etc/ld.so.preload is in use";
    text_ += "Settings\n";
    const std::string_view list = value("SPRY_DISABLE");
    add_row(list.empty(), {"SPRY_DISABLE", list.empty() ? "not set" : list});
    if (std::getenv("SH_DISABLE_VFORK") != nullptr) add_row(false, {"SH_DISABLE_VFORK", "set"});
  }

  [[gnu::cold]] void check_kernel() {
    const auto add = [&](std::string_view name, bool is_allowed, std::string_view purpose) {
      add_row(is_allowed, {name, is_allowed ? "allowed" : "refused", purpose});
    };
    text_ += "\nKernel\n";
    add("vfork", spawn::probe_shared_memory() == 1, "starting a program without copying the shell");
    for (const KernelNeed& need : kernel_needs) {
      const int result = sys::raw_call(need.number, -1, -1, -1, -1);
      add(need.name, result != -ENOSYS && result != -EPERM && result != -EACCES, need.purpose);
    }
    add("/proc", access("/proc/self/fd", R_OK) == 0, "realpath and readlink -f in-process");
  }

  [[gnu::cold]] void check_records() {
    text_ += "\nCalibration\n";
    const std::string own =
        utilities::user_record_folder(std::getenv("XDG_CACHE_HOME"), std::getenv("HOME"));
    for (const char* folder : {own.c_str(), utilities::system_record_folder}) {
      if (*folder == '\0') continue;
      utilities::Record record;
      const char* fault = record.load(folder);
      const std::string state = fault != nullptr           ? concatenate({"ignored: ", fault})
                                : record.entries().empty() ? "nothing recorded"
                                                           : "in use";
      add_row(true, {concatenate({folder, "/", utilities::record_name, ": ", state})});
    }
  }

  [[gnu::cold]] void check(const utilities::Utility& utility) {
    const char* folders = std::getenv("PATH");
    Buffer buffer;
    const spawn::Found found = spawn::find_program(folders == nullptr ? "/usr/bin:/bin" : folders,
                                                   utility.name, AT_FDCWD, buffer);
    if (found.error != 0) return add_row(true, {utility.name, "not in PATH"});
    const std::string path(buffer.view().substr(0, buffer.view().find('\0')));
    OwnEnvironment environment;
    const utilities::Identity& identity =
        identify(utility, path.c_str(), found.status, environment);
    const char* refusal = path[0] == '/' ? identity.refusal : utilities::relative_program;
    if (utilities_off_ != nullptr) refusal = utilities_off_;
    std::string verdict = identity.is_calibrated ? "in-process, as calibrated" : "in-process";
    if (identity.model.refused != 0) {
      verdict += ", except for " + utilities::describe(identity.model.refused);
    }
    if (refusal != nullptr) verdict = concatenate({"real: ", refusal});
    const utilities::Program program = examine(utility, path.c_str());
    const std::string release = program.runs_grep ? "script" : describe(program.model.release);
    add_row(refusal == nullptr, {utility.name, path, release, verdict});
  }

  std::string text_;
  const char* utilities_off_ = nullptr;
  bool is_all_fast_ = true;
};

/// The cases would double the size of the shell, so they are in a program that lies beside it.
[[gnu::cold]] int become_calibrator(std::span<const std::string_view> options) {
  std::string path = sys::beside_own_program("spry-calibrate");
  std::vector<char*> arguments = {path.data()};
  for (const std::string_view option : options)
    arguments.push_back(const_cast<char*>(option.data()));
  arguments.push_back(nullptr);
  execv(path.c_str(), arguments.data());
  return fail_checkup({"cannot run ", path, ": ", sys::error_text(errno)});
}

}  // namespace

std::optional<int> run_checkup(std::span<const std::string_view> words) {
  if (words.empty() || (words[0] != "--doctor" && words[0] != "--calibrate")) return std::nullopt;
  if (getauxval(AT_SECURE) != 0) return fail_checkup({words[0], " is not for a set-id shell"});
  if (words[0] == "--calibrate") return become_calibrator(words.subspan(1));
  return words.size() == 1 ? Doctor().run() : fail_checkup({"--doctor takes no argument"});
}

}  // namespace spry::exec
