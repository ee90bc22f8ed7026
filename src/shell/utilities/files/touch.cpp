#include <fcntl.h>

#include <cerrno>

#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/progress.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {
namespace {

void touch(Progress& progress, std::string_view path) {
  // Opening an existing file is not needless: those who watch it wait for the close.
  constexpr int flags = O_WRONLY | O_CREAT | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  const int directory = progress.host().directory();
  File file = File::from_call(openat(directory, path.data(), flags, 0666));
  const int result =
      file ? futimens(file.descriptor(), nullptr) : utimensat(directory, path.data(), nullptr, 0);
  if (result == 0) {
    progress.note_change();
    if (const int error = file ? file.close() : 0) progress.fail("failed to close", path, error);
    return;
  }
  if (file || file.error() == EISDIR) return progress.fail("setting times of", path, errno);
  progress.fail("cannot touch", path, file.error());
}

}  // namespace

Outcome run_touch(Host& host, Arguments arguments) {
  Options options(host, arguments, "");
  if (options.next() != Options::end) return unknown_option;
  const Arguments paths = options.operands();
  if (paths.empty()) return unsupported_operands;
  // Under an old enough standard, the first of several operands may be a date.
  if (paths.size() > 1 && host.environment("_POSIX2_VERSION") != nullptr) {
    return decline("_POSIX2_VERSION");
  }
  Surveyor surveyor(host);
  for (const std::string_view path : paths) {
    const Operand operand = surveyor.follow(path);
    const bool is_new = operand.is_missing() && !path.ends_with('/');
    if (path == "-" || (!operand.is_present() && !is_new)) return doubtful_operand;
  }
  Progress progress(host, arguments);
  for (const std::string_view path : paths) {
    touch(progress, path);
    if (progress.has_declined()) break;
  }
  return progress.outcome();
}

}  // namespace spry::utilities
