#include "shell/utilities/files/file_copy.hpp"

#include <cerrno>

#include "base/buffer.hpp"
#include "shell/utilities/files/quoting.hpp"
#include "shell/utilities/support/input.hpp"
#include "sys/write.hpp"

namespace spry::utilities {
namespace {

constexpr off_t most_copied = off_t{4} << 20;
constexpr int harmless_opening = O_NONBLOCK | O_NOCTTY | O_CLOEXEC;

bool means_no_kernel_copy(int error) {
  return error == EXDEV || error == ENOSYS || error == EINVAL || error == EOPNOTSUPP ||
         error == EPERM || error == EBADF || error == ETXTBSY || error == EINTR;
}

}  // namespace

bool CopyBudget::take(const struct stat& status) {
  total_ += status.st_size;
  return total_ <= most_copied && status.st_blocks >= status.st_size / 512;
}

bool FileCopy::open_source() {
  const int directory = progress_.host().directory();
  source_ = File::from_call(openat(directory, from_.data(), O_RDONLY | harmless_opening));
  if (source_ && fstat(source_.descriptor(), &status_) == 0) return true;
  const int error = errno;
  progress_.fail("cannot open " + always_quoted(progress_.host(), from_) + " for reading", error);
  return false;
}

bool FileCopy::open_copy(int flags, mode_t mode, bool force) {
  const int directory = progress_.host().directory();
  copy_ = File::from_call(
      openat(directory, to_.data(), flags | O_WRONLY | O_NOFOLLOW | harmless_opening, mode));
  if (!copy_ && (!force || flags != O_TRUNC)) {
    return fail("cannot create regular file", copy_.error());
  }
  if (!copy_ && unlinkat(directory, to_.data(), 0) != 0) return fail("cannot remove", errno);
  progress_.note_change();
  return copy_ || open_copy(O_CREAT | O_EXCL, mode);
}

// The kernel's own copy comes first, since it can share blocks.
bool FileCopy::copy_content() {
  if (!progress_.host().model.has_copy_file_range) return copy_by_blocks();
  for (bool has_copied = false;; has_copied = true) {
    const ssize_t count =
        copy_file_range(source_.descriptor(), nullptr, copy(), nullptr, most_copied, 0);
    if (count == 0 && has_copied) return true;
    if (count > 0) continue;
    if (count == 0 || means_no_kernel_copy(errno)) return copy_by_blocks();
    progress_.fail("error copying", from_, "to", to_, errno);
    return false;
  }
}

bool FileCopy::copy_by_blocks() {
  constexpr std::size_t block_size = std::size_t{32} * 1024;
  Buffer buffer;
  char* block = buffer.reserve(block_size);
  while (const long count = read_some(source_.descriptor(), block, block_size)) {
    if (count < 0) {
      progress_.fail("error reading", from_, errno);
      return false;
    }
    const int error = sys::write_all(copy(), {block, static_cast<std::size_t>(count)});
    if (error != 0) return fail("error writing", error);
  }
  return true;
}

bool FileCopy::copy_times() {
  const timespec times[] = {status_.st_atim, status_.st_mtim};
  return futimens(copy(), times) == 0 || fail("preserving times for", errno);
}

bool FileCopy::close_copy() {
  const int error = copy_.close();
  return error == 0 || fail("failed to close", error);
}

bool FileCopy::fail(std::string_view action, int error) {
  progress_.fail(action, to_, error);
  return false;
}

}  // namespace spry::utilities
