#include "shell/state/history.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "shell/state/state.hpp"

namespace spry::state {
namespace {

constexpr std::int64_t default_capacity = 10000;
constexpr off_t most_bytes_loaded = off_t{16} << 20;

/// 0 unless it is a regular file.
off_t size_of(const sys::Descriptor& file) {
  struct stat status {};
  return fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

/// Removes the last command from `text`, and returns it.
std::string take_last_command(std::string_view& text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::size_t start = text.size();
  while (start > 0 && (text[start - 1] != '\n' || text.substr(start).starts_with('\t'))) --start;
  std::string command;
  for (std::size_t i = start; i < text.size(); ++i) {
    if (text[i] != '\0') command += text[i];
    if (text[i] == '\n') ++i;
  }
  text = text.substr(0, start);
  return command;
}

/// Undoes what an editor may have done to the line ends. The first line shows that: the shell's own
/// lines come after, and a carriage return in one of those is part of the command.
void unify_line_ends(std::string& text) {
  const std::size_t first_end = std::min(text.find('\n'), text.size());
  if (first_end < text.size() && (first_end == 0 || text[first_end - 1] != '\r')) return;
  std::size_t length = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[length++] = text[at] == '\r' && at < first_end ? '\n' : text[at];
  }
  text.resize(length);
}

}  // namespace

std::int64_t History::capacity() const {
  const auto size = parse_decimal(state_.variables.get("HISTSIZE").value_or(""));
  return size && *size >= 0 ? std::min<std::int64_t>(*size, INT32_MAX) : default_capacity;
}

std::string History::file_name() const {
  if (!state_.variables.trusts_environment) return {};
  return std::string(state_.variables.get("HISTFILE").value_or(""));
}

std::int64_t History::first() const { return std::max(dropped_, last() - capacity()) + 1; }

int History::load() {
  const sys::Descriptor file(
      openat(state_.directory.handle(), file_name().c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file) return errno == ENOENT ? 0 : errno;
  const off_t size = size_of(file);
  const off_t start = std::max<off_t>(size - most_bytes_loaded, 0);
  std::string bytes(static_cast<std::size_t>(size - start), '\0');
  const ssize_t got = bytes.empty() ? 0 : pread(file.get(), bytes.data(), bytes.size(), start);
  if (got < 0) return errno;

  bytes.resize(static_cast<std::size_t>(got));
  const bool is_utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  has_only_returns_ =
      bytes.find('\n') == std::string::npos && bytes.find('\r') != std::string::npos;
  unify_line_ends(bytes);
  std::string_view text = bytes;
  if (constexpr std::string_view mark = "\xEF\xBB\xBF"; text.starts_with(mark)) {
    text.remove_prefix(mark.size());
  }
  for (const std::int64_t wanted = capacity(); !text.empty() && last() < wanted;) {
    std::string command = take_last_command(text);
    const bool is_cut_short = text.empty() && start > 0;
    const bool is_blank = command.find_first_not_of(" \t\r\n") == std::string::npos;
    if (!is_blank && !is_cut_short) commands_.push_back(std::move(command));
  }
  std::reverse(commands_.begin(), commands_.end());
  return is_utf16 ? EILSEQ : 0;
}

int History::add(std::string_view command) {
  while (!command.empty() && is_space(command.front())) command.remove_prefix(1);
  while (command.ends_with('\n')) command.remove_suffix(1);
  if (command.empty()) return 0;
  if (const std::int64_t unreachable = first() - 1 - dropped_; unreachable > capacity()) {
    commands_.erase(commands_.begin(), commands_.begin() + unreachable);
    dropped_ += unreachable;
  }
  commands_.emplace_back(command);
  newest_is_running_ = true;
  return save(command);
}

void History::drop_running() {
  if (std::exchange(newest_is_running_, false)) commands_.pop_back();
}

int History::save(std::string_view command) const {
  const std::string name = file_name();
  if (name.empty() || capacity() == 0) return 0;
  const sys::Descriptor file(openat(state_.directory.handle(), name.c_str(),
                                    O_RDWR | O_APPEND | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0600));
  if (!file) return errno;
  char last_byte = '\n';
  if (const off_t size = size_of(file);
      size > 0 && pread(file.get(), &last_byte, 1, size - 1) < 0) {
    return errno;
  }
  std::string record = last_byte == '\n' ? "" : "\n";
  // So that the next shell still sees how the older lines end.
  if (has_only_returns_ && last_byte != '\n' && last_byte != '\r') record = "\r\n";
  for (const char c : command) {
    record += c;
    if (c == '\n') record += '\t';
  }
  record += '\n';
  const signals::WriteShield shield;
  const ssize_t written = write(file.get(), record.data(), record.size());
  if (written < 0) return errno;
  return static_cast<std::size_t>(written) == record.size() ? 0 : ENOSPC;
}

}  // namespace spry::state
