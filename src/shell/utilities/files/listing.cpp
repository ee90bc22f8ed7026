#include "shell/utilities/files/listing.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstring>

namespace spry::utilities {

bool Listing::next() {
  do {
    if (position_ == records_.size()) {
      records_.clear();
      position_ = 0;
      if (!read_more()) return false;
    }
    // On 64-bit Linux, the C library's dirent is laid out as the kernel's.
    const char* record = records_.data() + position_;
    decltype(dirent::d_reclen) length = 0;
    std::memcpy(&length, record + offsetof(dirent, d_reclen), sizeof length);
    position_ += length;
    std::memcpy(&inode_, record + offsetof(dirent, d_ino), sizeof inode_);
    type_ = static_cast<unsigned char>(record[offsetof(dirent, d_type)]);
    name_ = record + offsetof(dirent, d_name);
  } while (!has_dots_ && (name_ == "." || name_ == ".."));
  return true;
}

bool Listing::read_more() {
  constexpr std::size_t block_size = 8192;
  if (is_read_) return false;
  const long count = syscall(SYS_getdents64, descriptor_, records_.reserve(block_size), block_size);
  if (count < 0) error_ = errno;
  is_read_ = count <= 0;
  if (is_read_) return false;
  records_.commit(static_cast<std::size_t>(count));
  return true;
}

mode_t Listing::type() const {
  if (type_ != DT_UNKNOWN) return DTTOIF(type_);
  struct stat status;
  const bool found = fstatat(descriptor_, name_.data(), &status, AT_SYMLINK_NOFOLLOW) == 0;
  return found ? status.st_mode & S_IFMT : 0;
}

}  // namespace spry::utilities
