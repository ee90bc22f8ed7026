#include <fcntl.h>
#include <sys/xattr.h>

#include <cerrno>

#include "base/buffer.hpp"
#include "base/text.hpp"
#include "shell/utilities/files/names.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/progress.hpp"
#include "shell/utilities/files/quoting.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/input.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/support/paths.hpp"
#include "sys/write.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption cp_options[] = {{"force", 'f'}};
constexpr off_t largest_file = off_t{4} << 20;
constexpr std::size_t block_size = std::size_t{32} * 1024;

struct OpenFile {
  std::string_view path;
  File file;
  struct stat status;
};

/// The real one would look for holes in such a file.
bool is_sparse(const struct stat& status) { return status.st_blocks < status.st_size / 512; }

/// ACLs are among these.
bool has_system_attributes(const File& file) {
  char names[256];
  const ssize_t size = flistxattr(file.descriptor(), names, sizeof names);
  if (size < 0) return errno != EOPNOTSUPP;
  return std::string_view(names, static_cast<std::size_t>(size)).find("system.") !=
         std::string_view::npos;
}

/// Whether -p has nothing to carry but owner, permissions and times.
bool has_plain_metadata(const OpenFile& source) {
  return (source.status.st_mode & special_bits) == 0 && !has_system_attributes(source.file);
}

/// Whether -p removes an ACL that the copy had or inherited depends on how cp was built.
bool may_get_acl(int directory, const Surveyor::Destination& destination) {
  const bool is_new = destination.operand.is_missing();
  if (!is_new && !destination.operand.is_file()) return true;
  const std::string path(is_new ? folder_of(destination.path) : destination.path);
  struct stat status;
  const File holder = open_path(directory, path.c_str(), O_RDONLY | O_NONBLOCK, status);
  return !holder || has_system_attributes(holder);
}

bool has_same_owner(const struct stat& one, const struct stat& other) {
  return one.st_uid == other.st_uid && one.st_gid == other.st_gid;
}

class Copy {
 public:
  Copy(Progress& progress, const OpenFile& source, OpenFile& copy)
      : progress_(progress), source_(source), copy_(copy) {}

  /// The kernel's own copy comes first, since it can share blocks.
  bool copy_content() {
    if (!progress_.host().model.has_copy_file_range) return copy_by_blocks();
    for (bool has_copied = false;; has_copied = true) {
      const ssize_t count = copy_file_range(from(), nullptr, to(), nullptr, largest_file, 0);
      if (count == 0 && has_copied) return true;
      if (count > 0) continue;
      if (count == 0 || is_unsupported(errno)) return copy_by_blocks();
      const int error = errno;
      const std::string source = always_quoted(progress_.host(), source_.path);
      return fail(concatenate({"error copying ", source, " to"}), error);
    }
  }

  void copy_metadata() {
    const timespec times[] = {source_.status.st_atim, source_.status.st_mtim};
    if (futimens(to(), times) != 0) {
      fail("preserving times for", errno);
    } else if (copy_owner()) {
      copy_permissions();
    }
  }

  void close_copy() {
    if (const int error = copy_.file.close()) fail("failed to close", error);
  }

 private:
  static bool is_unsupported(int error) {
    return error == EXDEV || error == ENOSYS || error == EINVAL || error == EOPNOTSUPP ||
           error == EPERM || error == EBADF || error == ETXTBSY || error == EINTR;
  }

  bool copy_by_blocks() {
    Buffer buffer;
    char* block = buffer.reserve(block_size);
    while (const long count = read_some(from(), block, block_size)) {
      if (count < 0) {
        progress_.fail("error reading", source_.path, errno);
        return false;
      }
      const int error = sys::write_all(to(), {block, static_cast<std::size_t>(count)});
      if (error != 0) return fail("error writing", error);
    }
    return true;
  }

  bool copy_owner() {
    const struct stat& wanted = source_.status;
    if (fstat(to(), &copy_.status) == 0 && has_same_owner(copy_.status, wanted)) return true;
    if (fchown(to(), wanted.st_uid, wanted.st_gid) == 0) return true;
    const int error = errno;
    const bool is_refusal = error == EPERM || error == EINVAL;
    // An ordinary user keeps the group if that is allowed, and hears nothing if not.
    if (is_refusal) {
      [[maybe_unused]] const int result = fchown(to(), static_cast<uid_t>(-1), wanted.st_gid);
    }
    return (is_refusal && geteuid() != 0) || fail("failed to preserve ownership for", error);
  }

  void copy_permissions() {
    if (fchmod(to(), source_.status.st_mode & permission_bits) == 0) return;
    const int error = errno;
    progress_.fail("preserving permissions for " + locale_quoted(progress_.host(), copy_.path),
                   error);
  }

  bool fail(std::string_view action, int error) {
    progress_.fail(action, copy_.path, error);
    return false;
  }

  int from() const { return source_.file.descriptor(); }
  int to() const { return copy_.file.descriptor(); }

  Progress& progress_;
  const OpenFile& source_;
  OpenFile& copy_;
};

/// Creates or empties the destination. On failure nothing has changed.
File open_copy(int directory, const Surveyor::Destination& destination, const struct stat& source,
               bool preserves) {
  constexpr int flags = O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  const char* path = destination.path.c_str();
  const Operand& old = destination.operand;
  if (old.is_missing()) {
    // Others get no access until the owner is right.
    const mode_t mode = source.st_mode & (preserves ? S_IRWXU : permission_bits);
    return File::from_call(openat(directory, path, flags | O_CREAT | O_EXCL, mode));
  }
  if (!old.is_file() || is_same_file(old.status, source)) return {};
  if (preserves && (old.status.st_mode & special_bits) != 0) return {};
  if (preserves && (!has_same_owner(old.status, source) || old.status.st_uid != geteuid())) {
    return {};
  }
  return File::from_call(openat(directory, path, flags | O_TRUNC));
}

}  // namespace

Outcome run_cp(Host& host, Arguments arguments) {
  Options options(host, arguments, "fp", cp_options);
  bool preserves = false;
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    preserves |= option == 'p';  // -f matters only once opening has failed.
  }
  const Arguments paths = options.operands();
  if (paths.size() != 2) return unsupported_operands;
  if (is_file_size_limited()) return decline("file size limit");

  Surveyor surveyor(host);
  OpenFile source = {paths[0], {}, {}};
  source.file = open_plain_file(surveyor.directory(), paths[0].data(), O_RDONLY, source.status);
  if (!source.file || !S_ISREG(source.status.st_mode)) return doubtful_operand;
  if (source.status.st_size > largest_file || is_sparse(source.status)) {
    return decline("large or sparse file");
  }
  if (preserves && !has_plain_metadata(source)) return decline("ACL or special mode");
  const Surveyor::Destination destination = surveyor.destination(paths[0], paths[1], true);
  if (preserves && may_get_acl(surveyor.directory(), destination))
    return decline("ACL or special mode");
  OpenFile target = {
      destination.path, open_copy(surveyor.directory(), destination, source.status, preserves), {}};
  if (!target.file) return doubtful_operand;

  Progress progress(host, arguments);
  progress.note_change();
  Copy copy(progress, source, target);
  if (copy.copy_content() && preserves) copy.copy_metadata();
  copy.close_copy();
  return progress.outcome();
}

}  // namespace spry::utilities
