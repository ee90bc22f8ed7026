#include "shell/utilities/support/input.hpp"

#include <fcntl.h>

#include <cerrno>

#include "base/text.hpp"
#include "shell/utilities/identity/forms.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {
namespace {

constexpr const char* not_readable = "not a readable regular file";

/// -1 unless it is one of the usual names for a descriptor.
int descriptor_named(std::string_view path) {
  constexpr std::string_view folder = "/dev/fd/";
  if (path == "/dev/stdin") return 0;
  std::int64_t number = 0;
  const bool is_number = path.starts_with(folder) &&
                         parse_canonical(path.substr(folder.size()), number) && number >= 0 &&
                         number < 1024;
  return is_number ? static_cast<int>(number) : -1;
}

}  // namespace

const char* Input::load(Host& host, std::string_view operand, std::size_t limit) {
  status_ = {};
  is_standard_input_ = operand == "-";
  if (const int descriptor = descriptor_named(operand); descriptor >= 0) {
    return load_pipe(host, descriptor, limit);
  }
  const char* declined = is_standard_input_ ? load_standard_input(host, limit)
                                            : load_file(host, operand.data(), limit);
  if (declined != nullptr) return declined;
  return is_standard_output(host, status_) ? "input is also output" : nullptr;
}

const char* Input::load_standard_input(Host& host, std::size_t limit) {
  if (is_closed(host, 0)) return "closed input";
  const std::optional<std::string_view> bytes = host.peek_input(limit);
  if (!bytes) return "input is large or still to come";
  bytes_ = *bytes;
  stat_endpoint(host, 0, status_);
  return (host.model.refused & form_of_input(is_regular_file())) != 0 ? refused_form : nullptr;
}

const char* Input::load_pipe(Host& host, int descriptor, std::size_t limit) {
  if ((host.model.refused & form_of_input(false)) != 0) return refused_form;
  const std::optional<std::string_view> bytes = host.peek_pipe(descriptor, limit);
  if (!bytes) return "input is large or still to come";
  storage_.clear();
  storage_.append(*bytes);
  bytes_ = storage_.view();
  status_.st_mode = S_IFIFO;
  status_.st_ino = static_cast<ino_t>(descriptor) + 1;
  return nullptr;
}

const char* Input::load_file(Host& host, const char* path, std::size_t limit) {
  const File file = open_plain_file(host.directory(), path, O_RDONLY, status_);
  if (!file) return not_readable;
  const char* declined = read_whole(file, status_, limit, storage_);
  bytes_ = storage_.view();
  return declined;
}

void Input::consume(Host& host, std::size_t size) const {
  if (is_standard_input_ && size != 0) host.consume_input(size);
}

const char* check_sizes(Host& host, Arguments operands, std::size_t limit) {
  if (operands.size() < 2) return nullptr;
  std::size_t total = 0;
  for (const std::string_view operand : operands) {
    if (operand == "-" || descriptor_named(operand) >= 0) continue;
    struct stat status;
    if (fstatat(host.directory(), operand.data(), &status, 0) != 0) return not_readable;
    total += static_cast<std::size_t>(status.st_size);
  }
  return total > limit ? "large input" : nullptr;
}

bool is_standard_output(Host& host, const struct stat& status) {
  struct stat output;
  return S_ISREG(status.st_mode) && stat_endpoint(host, 1, output) && is_same_file(status, output);
}

const char* read_whole(const File& file, const struct stat& status, std::size_t limit, Buffer& to) {
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > limit) return "large input";
  // Asking for one byte more shows the end of the file without a second call.
  to.clear();
  const long count = read_some(file.descriptor(), to.reserve(size + 1), size + 1);
  if (count != status.st_size) return "file is changing or unreadable";
  to.commit(size);
  return nullptr;
}

bool read_small_file(const char* path, std::size_t limit, Buffer& to) {
  struct stat status;
  const File file = open_plain_file(AT_FDCWD, path, O_RDONLY, status);
  return file && read_whole(file, status, limit, to) == nullptr;
}

long read_some(int descriptor, char* to, std::size_t size) {
  while (true) {
    const long count = read(descriptor, to, size);
    if (count >= 0 || errno != EINTR) return count;
  }
}

}  // namespace spry::utilities
