#include "shell/profile/log_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <ctime>

#include "sys/signals.hpp"
#include "sys/write.hpp"

namespace spry::profile {
namespace {

constexpr sys::SignalSet bit(int signal) { return sys::SignalSet{1} << (signal - 1); }

void discard_pending(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  const timespec at_once{};
  sigtimedwait(&set, nullptr, &at_once);
}

}  // namespace

sys::Descriptor open_log(const char* path) {
  return sys::Descriptor(
      openat(AT_FDCWD, path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666));
}

int write_quietly(int descriptor, std::string_view bytes) {
  const sys::BlockedSignals blocked(bit(SIGPIPE) | bit(SIGXFSZ));
  const int error = sys::write_all(descriptor, bytes);
  if (error == EPIPE || error == EFBIG) discard_pending(error == EPIPE ? SIGPIPE : SIGXFSZ);
  return error;
}

}  // namespace spry::profile
