#include "shell/state/listing.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>

namespace spry::state {
namespace {

// Offsets in the kernel's linux_dirent64.
constexpr std::size_t length_offset = 16;
constexpr std::size_t type_offset = 18;
constexpr std::size_t name_offset = 19;

constexpr std::size_t block_size = std::size_t{16} * 1024;

}  // namespace

Listing::Listing(int base, const char* path) {
  do {
    directory_.reset(openat(base, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    error_ = directory_ ? 0 : errno;
  } while (error_ == EINTR);
}

std::optional<Listing::Entry> Listing::next() {
  while (position_ == records_.size()) {
    if (!directory_) return std::nullopt;
    records_.clear();
    position_ = 0;
    const long size =
        syscall(SYS_getdents64, directory_.get(), records_.reserve(block_size), block_size);
    if (size > 0) {
      records_.commit(static_cast<std::size_t>(size));
    } else if (size == 0 || errno != EINTR) {
      error_ = size == 0 ? 0 : errno;
      directory_.reset();
    }
  }
  const char* record = records_.data() + position_;
  std::uint16_t length = 0;
  std::memcpy(&length, record + length_offset, sizeof length);
  position_ += length;
  const char type = record[type_offset];
  return Entry{record + name_offset, type == DT_DIR || type == DT_LNK || type == DT_UNKNOWN,
               type == DT_DIR};
}

}  // namespace spry::state
