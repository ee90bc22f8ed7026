#include "shell/io/paths.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <climits>

#include "base/text.hpp"
#include "sys/access.hpp"

namespace spry::io {
namespace {

constexpr std::string_view own_descriptors = "/proc/self/fd/";
constexpr std::string_view descriptor_folder = "/dev/fd/";
constexpr std::string_view own_directory = "/proc/self/cwd";
constexpr int most_links = 40;

/// After `cd /dev/fd`, as in `cd "$(dirname "$1")"` for a process substitution.
bool is_among_descriptors(const state::State& state, const char* path) {
  return is_digit(*path) && state.directory.logical_path() == "/dev/fd";
}

bool may_name_own_process(const state::State& state, std::string_view path) {
  return path.starts_with(descriptor_folder) || path.starts_with("/proc/") ||
         is_among_descriptors(state, path.data());
}

bool names_process_by_id(std::string_view path) {
  constexpr std::string_view proc = "/proc/";
  return path.starts_with(proc) && is_digit(path[proc.size()]);
}

/// Whether it is about this process in a way that the table cannot imitate.
bool needs_real_process(std::string_view path) {
  return (path.starts_with("/proc/self/") || path.starts_with("/proc/thread-self/")) &&
         !path.starts_with(own_descriptors) && !path.starts_with(own_directory);
}

struct DescriptorPath {
  int descriptor;
  std::string_view rest;  // Empty, or from a slash on.
};

std::optional<DescriptorPath> split_at_number(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find('/'));
  std::int64_t number = 0;
  if (!parse_canonical(digits, number) || number < 0 || number > INT_MAX) return std::nullopt;
  return DescriptorPath{static_cast<int>(number), text.substr(digits.size())};
}

bool is_own_descriptor_folder(int base, const std::string& folder) {
  struct stat named {};
  struct stat own {};
  return fstatat(base, (folder + ".").c_str(), &named, 0) == 0 &&
         stat(own_descriptors.data(), &own) == 0 && named.st_dev == own.st_dev &&
         named.st_ino == own.st_ino;
}

std::optional<DescriptorPath> as_descriptor(int base, std::string_view path) {
  for (const std::string_view folder : {own_descriptors, descriptor_folder}) {
    if (path.starts_with(folder)) return split_at_number(path.substr(folder.size()));
  }
  const std::size_t last = path.rfind('/') + 1;
  const auto found = split_at_number(path.substr(last));
  if (!found || !is_own_descriptor_folder(base, std::string(path.substr(0, last)))) return {};
  return found;
}

/// Replaces `path` with where it points. False, with errno set, if it is not a link.
bool follow_link(int base, std::string& path) {
  char target[PATH_MAX];
  const ssize_t size = readlinkat(base, path.c_str(), target, sizeof target);
  if (size <= 0) return false;
  path.resize(target[0] == '/' ? 0 : path.rfind('/') + 1);
  path.append(target, static_cast<std::size_t>(size));
  return true;
}

/// Opening a FIFO waits for its other end, and a serial line may wait for a carrier.
bool open_may_block(int base, const char* path) {
  struct stat status {};
  if (std::string_view(path) == "/dev/null" || fstatat(base, path, &status, 0) != 0) return false;
  constexpr unsigned memory_devices = 1;
  if (S_ISCHR(status.st_mode)) return status.st_rdev >> 8U != memory_devices;
  // A pipe that has no name opens at once.
  char target[8];
  return S_ISFIFO(status.st_mode) && (readlinkat(base, path, target, sizeof target) < 5 ||
                                      std::string_view(target, 5) != "pipe:");
}

}  // namespace

bool is_about_path(int error) {
  return error != EMFILE && error != ENFILE && error != ENOMEM && error != ENOSPC && error != EIO &&
         error != EAGAIN && error != EINTR;
}

/// If `path` names one of the script's descriptors, points it at the kernel's name for that.
int Paths::translate(const char*& path, std::string& storage) {
  const int base = state_.directory.handle();
  std::string step =
      concatenate({is_among_descriptors(state_, path) ? descriptor_folder : "", path});
  for (int links = 0; links < most_links; ++links) {
    if (step == own_directory || step.starts_with(concatenate({own_directory, "/"}))) {
      if (base == AT_FDCWD) return 0;
      storage = concatenate({own_descriptors, Decimal(base), step.c_str() + own_directory.size()});
      path = storage.c_str();
      return 0;
    }
    if (const auto found = as_descriptor(base, step)) {
      Stream* target = names_process_by_id(step) ? entries_.stream_of_process(found->descriptor)
                                                 : entries_.stream(found->descriptor);
      if (target == nullptr) return ENOENT;
      streams_.give_back_read_ahead();
      if (const int error = handover_.make_real(*target)) return error;
      if (const int error = handover_.flush_backlog(*target)) return error;
      target->is_private_pipe_ = false;
      storage = concatenate({own_descriptors, Decimal(target->descriptor_.get()), found->rest});
      path = storage.c_str();
      return 0;
    }
    if (!follow_link(base, step)) return is_about_path(errno) ? 0 : errno;
  }
  return 0;
}

int Paths::open_without_stalling(const char* path, int flags, sys::Descriptor& result) {
  if (state_.is_undoable() &&
      (streams_.has_live_captures() || scheduler_.patience() != Scheduler::forever) &&
      open_may_block(state_.directory.handle(), path)) {
    scheduler_.give_way();
  }
  for (;;) {
    result.reset(openat(state_.directory.handle(), path, flags | O_CLOEXEC, 0666));
    if (result) return 0;
    if (const int error = waiter_.retry_after(errno)) return error;
  }
}

/// Opening a pipe again gives the same bytes, so one that only we read need not become real.
Stream* Paths::private_pipe_at(std::string_view path) {
  if (!path.starts_with(descriptor_folder)) return nullptr;
  const auto found = split_at_number(path.substr(descriptor_folder.size()));
  Stream* pipe = found && found->rest.empty() ? entries_.stream(found->descriptor) : nullptr;
  const bool is_private =
      pipe != nullptr && (pipe->kind_ == Stream::Kind::source || pipe->is_private_pipe_);
  return is_private ? pipe : nullptr;
}

Opened Paths::open_in_kernel(const char* path, int flags) {
  sys::Descriptor opened;
  int error = may_name_own_process(state_, path)
                  ? ELOOP
                  : open_without_stalling(path, flags | O_NOFOLLOW, opened);
  // In a sticky folder the kernel may refuse O_CREAT on another's link before it notices the flag.
  if (error == ELOOP || error == EACCES) {
    std::string storage;
    error = translate(path, storage);
    if (error == 0) error = open_without_stalling(path, flags, opened);
  }
  if (error != 0) return {{}, error};
  StreamRef stream = streams_.adopt(std::move(opened));
  stream->is_private_file_ = true;
  return {std::move(stream), 0};
}

Opened Paths::open(const char* path, int flags) {
  NoDetach::check();
  const std::string_view name = path;
  if (Stream* pipe = flags == O_RDONLY ? private_pipe_at(name) : nullptr) return {StreamRef(pipe)};
  if (needs_real_process(name)) scheduler_.need_own_process();
  const bool is_null = name == "/dev/null";
  const bool subshell_writes = state_.is_undoable() && (flags & O_ACCMODE) != O_RDONLY && !is_null;
  if (subshell_writes) scheduler_.before_effect();
  streams_.give_back_read_ahead();
  Opened opened = open_in_kernel(path, flags);
  if (!opened.stream) return opened;
  if (is_null) opened.stream->effect_ = Stream::Effect::none;
  if (!subshell_writes || opened.stream->effect() != Stream::Effect::depends_on_writer)
    return opened;
  // The path may have led through /proc/self, so it is the subshell's process that must open it.
  opened.stream = {};
  scheduler_.need_own_process();
  return open_in_kernel(path, flags);
}

Opened Paths::open_socket(const SocketAddress& address, std::string& complaint) {
  scheduler_.give_way();
  streams_.give_back_read_ahead();
  sys::Descriptor connected;
  if (const int error = connect_to(address, connected, complaint)) return {{}, error};
  return {streams_.adopt(std::move(connected))};
}

int Paths::lstat(const char* path, struct stat& status) {
  std::string storage;
  if (may_name_own_process(state_, path) && as_descriptor(state_.directory.handle(), path)) {
    if (const int error = translate(path, storage)) return error;
  }
  return fstatat(state_.directory.handle(), path, &status, AT_SYMLINK_NOFOLLOW) == 0 ? 0 : errno;
}

int Paths::stat(const char* path, struct stat& status) {
  if (!may_name_own_process(state_, path)) {
    const int error = lstat(path, status);
    if (error != 0 || !S_ISLNK(status.st_mode)) return error;
  }
  std::string storage;
  if (const int error = translate(path, storage)) return error;
  return fstatat(state_.directory.handle(), path, &status, 0) == 0 ? 0 : errno;
}

int Paths::access(const char* path, int mode) {
  std::string storage;
  struct stat status {};
  int error = lstat(path, status);
  if (error == 0 && (S_ISLNK(status.st_mode) || may_name_own_process(state_, path))) {
    error = translate(path, storage);
  }
  if (error != 0) return error;
  // Without the flag this is a plain system call on every kernel and in every container.
  const int flags = state_.variables.trusts_environment ? 0 : AT_EACCESS;
  return sys::check_access(state_.directory.handle(), path, mode, flags);
}

}  // namespace spry::io
