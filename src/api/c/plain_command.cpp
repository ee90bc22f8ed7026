#include "api/c/plain_command.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "api/core/environment.hpp"
#include "base/text.hpp"

namespace spry::api {
namespace {

// Lists have a space on both sides of every word, and so need no relocations when loaded.

/// The keywords and built-ins of POSIX, dash, bash, ksh, busybox and spry.
constexpr std::string_view shell_words =
    " . : alias bg bind break builtin caller case cd chdir command compgen complete compopt "
    "continue coproc declare dirs disown do done echo elif else enable esac eval exec exit export "
    "false fc fg fi for function getopts hash help history if in jobs kill let local logout "
    "mapfile namespace newgrp popd print printf pushd pwd read readarray readonly return select "
    "set shift shopt source suspend test then time times trap true type typeset ulimit umask "
    "unalias unset until wait whence while ";

/// Variables that a shell would rewrite, or that would change what it does.
constexpr std::string_view shell_variables = " BASHOPTS IFS LINENO OPTIND PPID SHELLOPTS ";

bool is_listed(std::string_view list, std::string_view word) {
  for (auto at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    if (list[at - 1] == ' ' && list[at + word.size()] == ' ') return true;
  }
  return false;
}

bool is_blank(char c) { return c == ' ' || c == '\t'; }

bool is_plain(char c) {
  return is_name_byte(c) || is_blank(c) ||
         std::string_view("%+,-./:=@").find(c) != std::string_view::npos;
}

bool names_a_program(std::string_view word) {
  if (word.find('=') != std::string_view::npos || word[0] == '-' || word[0] == '%') return false;
  return !is_listed(shell_words, word);
}

/// Shells differ on entries that are no variables, and on names that are given twice.
bool shells_pass_on(std::span<char* const> entries) {
  constexpr unsigned buckets = 2048;
  bool seen[buckets] = {};
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const char* entry = entries[index];
    std::size_t size = 0;
    unsigned hash = 0;
    for (; is_name_byte(entry[size]); ++size) hash = hash * 31 + entry[size];
    if (!is_name_start(entry[0]) || entry[size] != '=') return false;
    if (is_listed(shell_variables, {entry, size})) return false;
    const auto same_name = [&](const char* other) {
      return std::strncmp(entry, other, size + 1) == 0;
    };
    if (seen[hash % buckets] && std::ranges::any_of(entries.first(index), same_name)) return false;
    seen[hash % buckets] = true;
  }
  return true;
}

bool is_working_directory(const char* path) {
  struct stat named = {};
  struct stat current = {};
  return path[0] == '/' && stat(path, &named) == 0 && stat(".", &current) == 0 &&
         named.st_dev == current.st_dev && named.st_ino == current.st_ino;
}

/// Shells differ on whether to keep a PWD like "/a/../b".
bool has_dot_component(std::string_view path) {
  return path.ends_with("/.") || path.ends_with("/..") ||
         path.find("/./") != std::string_view::npos || path.find("/../") != std::string_view::npos;
}

}  // namespace

bool PlainCommand::split(std::string_view command) {
  // Linux may refuse so long an argument to `sh -c`, and then the command must not run.
  constexpr std::size_t too_long = std::size_t{128} << 10;
  if (command.size() >= too_long || !std::ranges::all_of(command, is_plain)) return false;
  if (!text_.reserve(command.size()) || !words_.reserve(command.size() / 2 + 1)) return false;
  for (std::size_t at = 0; at < command.size(); ++at) {
    if (is_blank(command[at])) continue;
    text_.data()[at] = command[at];
    if (at == 0 || is_blank(command[at - 1])) words_.push_back(text_.data() + at);
  }
  return !words_.view().empty();
}

/// The caller's environment, with PWD set as a shell sets it. Null on any doubt.
char* const* PlainCommand::environment() {
  constexpr std::string_view prefix = "PWD=";
  const std::span<char* const> entries = entries_of(environ);
  if (!shells_pass_on(entries)) return nullptr;
  const char* claimed = std::getenv("PWD");
  if (claimed != nullptr && is_working_directory(claimed)) {
    return has_dot_component(claimed) ? nullptr : environ;
  }

  if (!directory_entry_.reserve(prefix.size() + PATH_MAX) ||
      !entries_.reserve(entries.size() + 1)) {
    return nullptr;
  }
  char* value = std::ranges::copy(prefix, directory_entry_.data()).out;
  if (getcwd(value, PATH_MAX) == nullptr) return nullptr;
  for (char* entry : entries) {
    if (name_of(entry) != "PWD") entries_.push_back(entry);
  }
  entries_.push_back(directory_entry_.data());
  return entries_.data();
}

bool PlainCommand::prepare(std::string_view command, spawn::Plan& plan) {
  if (!split(command) || !names_a_program(words_.data()[0])) return false;
  // A shell gives up set-id rights, and its program must not get them by this way round.
  if (is_set_id()) return false;
  plan.path = words_.data()[0];
  if (std::strchr(plan.path, '/') == nullptr) {
    // Each shell has its own default PATH, and dash reads options after a percent sign.
    plan.search_path = std::getenv("PATH");
    if (plan.search_path == nullptr || std::strchr(plan.search_path, '%') != nullptr) return false;
  }
  plan.argv = words_.data();
  plan.envp = environment();
  plan.default_signals |= spawn::signal_bit(SIGCHLD);  // No shell can leave it ignored.
  return plan.envp != nullptr;
}

}  // namespace spry::api
