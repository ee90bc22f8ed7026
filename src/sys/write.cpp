#include "sys/write.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>

#include "sys/raw.hpp"

namespace spry::sys {

int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor, POLLOUT, 0};
      if (poll(&writable, 1, -1) < 0 && errno != EINTR) return errno;
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

// The kernel flushes a file at every close, not only at the last.
int close_error(int descriptor) {
  // musl's fcntl would make a second call, for the sake of ancient kernels.
  const int copy = raw_call(SYS_fcntl, descriptor, F_DUPFD_CLOEXEC, 0);
  if (copy >= 0) return close(copy) == 0 || errno == EINTR ? 0 : errno;
  // With no descriptor to spare, a sync brings out the same errors.
  return fdatasync(descriptor) == 0 || errno == EINVAL || errno == EROFS ? 0 : errno;
}

}  // namespace spry::sys
