#include "shell/utilities/files/operand.hpp"

#include <fcntl.h>
#include <sys/resource.h>

#include <cerrno>

#include "shell/utilities/files/names.hpp"
#include "shell/utilities/support/missing.hpp"
#include "shell/utilities/support/paths.hpp"
#include "sys/access.hpp"

namespace spry::utilities {
namespace {

using State = Operand::State;

Operand classify(const struct stat& status) {
  const mode_t mode = status.st_mode;
  if (!S_ISREG(mode) && !S_ISDIR(mode) && !S_ISLNK(mode)) return {};
  return {State::present, status};
}

/// Such a path is missing for now, but could lead anywhere once a folder in it has been made.
bool turns_back(std::string_view path) {
  while (path.starts_with("../") || path.starts_with("./")) path.remove_prefix(path.find('/') + 1);
  return path.find("/..") != std::string_view::npos;
}

}  // namespace

State Surveyor::look_at_folder(std::string_view folder) {
  if (folder == "." || folder == known_folder_) return State::present;
  if (folder == "/dev") return State::doubtful;
  std::string path(folder);
  struct stat status;
  const File file = open_path(directory_, path.c_str(), O_PATH | O_DIRECTORY, status);
  if (!file) {
    const bool is_missing = file.error() == ENOENT || is_surely_missing(directory_, path);
    return is_missing ? State::missing_with_folder : State::doubtful;
  }
  known_folder_ = std::move(path);
  return State::present;
}

Operand Surveyor::look(std::string_view path) {
  if (path.empty()) return {};
  if (path.size() > 1 && path.back() == '/') {
    const Operand operand = look(std::string(without_trailing_slashes(path)));
    return operand.is_present() && !operand.is_directory() ? Operand() : operand;
  }
  const State folder = look_at_folder(folder_of(path));
  if (folder != State::present) return {turns_back(path) ? State::doubtful : folder};
  struct stat status;
  if (fstatat(directory_, path.data(), &status, AT_SYMLINK_NOFOLLOW) == 0) return classify(status);
  return {errno == ENOENT ? State::missing : State::doubtful};
}

Operand Surveyor::follow(std::string_view path) {
  Operand operand = look(path);
  if (!operand.is_link()) return operand;
  const File file = open_path(directory_, path.data(), O_PATH, operand.status);
  return file ? classify(operand.status) : Operand();
}

Operand Surveyor::follow_source(std::string_view path) {
  if (path != "/dev/null") return follow(path);
  struct stat status;
  if (lstat(path.data(), &status) != 0 || !is_null_device(status)) return {};
  return {State::present, status};
}

bool is_dot_or_root(std::string_view path) {
  const std::string_view name = last_component(path);
  return name.empty() || name == "/" || name == "." || name == "..";
}

bool is_ours(const struct stat& status) {
  const uid_t user = geteuid();
  return user == 0 || user == status.st_uid;
}

bool may_write(int directory, const char* path) {
  return sys::check_access(directory, path, W_OK, AT_EACCESS) == 0;
}

bool is_file_size_limited() {
  rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
}

}  // namespace spry::utilities
