#pragma once

#include <sys/stat.h>

#include <string>
#include <string_view>

#include "shell/io/handover.hpp"
#include "shell/io/sockets.hpp"

namespace spry::io {

/// Whether an errno value says something of a path, rather than that the system is in trouble.
bool is_about_path(int error);

/// Calls that take a path. They start from the shell's directory, and /dev/stdout, /dev/fd/N and
/// links to them mean the table's entries. Each path is first tried without following a final link,
/// which costs nothing extra and finds every name that could lead into /proc/self/fd.
/// Any of them may detach.
class Paths {
 public:
  Paths(const state::State& state, Scheduler& scheduler, Streams& streams, Entries& entries,
        Waiter& waiter, Handover& handover)
      : state_(state),
        scheduler_(scheduler),
        streams_(streams),
        entries_(entries),
        waiter_(waiter),
        handover_(handover) {}

  Opened open(const char* path, int flags);
  Opened open_socket(const SocketAddress& address, std::string& complaint);
  int stat(const char* path, struct stat& status);
  int lstat(const char* path, struct stat& status);

  /// By the effective ids, as `test -r` wants.
  int access(const char* path, int mode);

 private:
  Stream* private_pipe_at(std::string_view path);
  Opened open_in_kernel(const char* path, int flags);
  int open_without_stalling(const char* path, int flags, sys::Descriptor& result);
  int translate(const char*& path, std::string& storage);

  const state::State& state_;
  Scheduler& scheduler_;
  Streams& streams_;
  Entries& entries_;
  Waiter& waiter_;
  Handover& handover_;
};

}  // namespace spry::io
