#include "shell/utilities/support/launcher.hpp"

#include <fcntl.h>
#include <sys/resource.h>

#include "base/text.hpp"
#include "shell/utilities/files/quoting.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/support/paths.hpp"
#include "spawn/search.hpp"
#include "sys/access.hpp"

namespace spry::utilities {
namespace {

/// Whether exec takes the longest command beside this environment. Linux allows a quarter of the
/// stack, and a word may need eight times its size for the pointer.
bool has_room_for_commands(const Strings& environment) {
  constexpr rlim_t enough_stack = rlim_t{6} * 1024 * 1024;
  std::size_t size = 0;
  for (const std::string& entry : environment) size += entry.size() + 1 + sizeof(char*);
  rlimit stack{};
  return size < Launcher::longest_command && getrlimit(RLIMIT_STACK, &stack) == 0 &&
         stack.rlim_cur >= enough_stack;
}

/// execvp hands any other file to /bin/sh.
bool is_known_to_kernel(int directory, const char* path) {
  struct stat status;
  const File file = open_plain_file(directory, path, O_RDONLY, status);
  char head[4] = {};
  if (!file || read(file.descriptor(), head, sizeof head) < 0) return false;
  const std::string_view text(head, sizeof head);
  return text == "\177ELF" || text.starts_with("#!");
}

}  // namespace

Strings environment_of(Host& host) {
  Strings entries;
  for (char* const* entry = host.whole_environment(); *entry != nullptr; ++entry) {
    entries.emplace_back(*entry);
  }
  return entries;
}

Launcher::Launcher(Host& host, std::string_view utility, Strings environment, Manner manner)
    : host_(host), utility_(utility), environment_(std::move(environment)), manner_(manner) {
  constexpr std::string_view path = "PATH=";
  for (std::string& entry : environment_) {
    entries_.push_back(entry.data());
    if (entry.starts_with(path)) search_path_ = entry.c_str() + path.size();
  }
  entries_.push_back(nullptr);
}

/// Leaves the path as it was, if nothing is found.
bool Launcher::search(std::string_view name) {
  if (name.find('/') != std::string_view::npos) {
    path_.clear();
    path_.append(name);
    return true;
  }
  const char* list = search_path_ != nullptr ? search_path_ : "/usr/local/bin:/bin:/usr/bin";
  return spawn::find_program(list, name, host_.directory(), path_).error == 0;
}

const char* Launcher::prepare(std::string_view name) {
  constexpr const char* doubtful = "the command is missing or unusual";
  if (!host_.may_run_commands()) return "SPRY_VERIFY, or commands nested too deep";
  if (is_closed(host_, 0) || is_closed(host_, 1) || is_closed(host_, 2)) return "closed stream";
  if (!has_room_for_commands(environment_)) return "too long for exec";
  if (name.empty() || !search(name)) return doubtful;
  // Without PATH, only some C libraries look there.
  if (search_path_ == nullptr && path_.view().starts_with("/usr/local/")) return doubtful;
  const bool is_sound = sys::check_access(host_.directory(), path_.c_str(), X_OK, 0) == 0 &&
                        is_known_to_kernel(host_.directory(), path_.c_str());
  return is_sound ? nullptr : doubtful;
}

int Launcher::run(Arguments arguments) {
  const std::string_view name = arguments[0];
  const auto report_failure = [&](int error) {
    has_failed_ = true;
    report(host_, utility_, {manner_.quotes_name ? locale_quoted(host_, name) : name}, error);
    return error == ENOENT ? 127 : 126;
  };
  has_failed_ = false;
  if (!manner_.replaces) search(name);  // An earlier run may have changed what the name means.
  return host_.run({path_.c_str(), arguments, entries_.data(), report_failure,
                    manner_.reads_nothing, manner_.replaces});
}

std::size_t command_size(Arguments words) {
  std::size_t size = 0;
  for (const std::string_view word : words) size += word.size() + 1;
  return size;
}

std::string with_replaced(std::string_view text, std::string_view marker,
                          std::string_view replacement) {
  std::string result;
  for (std::size_t at = 0; (at = find_text(text, marker)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(replacement);
    text.remove_prefix(at + marker.size());
  }
  return result.append(text);
}

}  // namespace spry::utilities
