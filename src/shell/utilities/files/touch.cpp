#include <fcntl.h>

#include <cerrno>

#include "base/text.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/progress.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption touch_options[] = {{"no-create", 'c'}, {"reference", 'r'}, {"date", 'd'}};

struct Touch {
  /// Returns null, or the reason to decline.
  const char* parse(Options& options, Surveyor& surveyor) {
    bool sets_access = false;
    bool sets_change = false;
    while (const char option = options.next()) {
      switch (option) {
        case 'a': sets_access = true; break;
        case 'm': sets_change = true; break;
        case 'c': creates = false; break;
        case 'd':
        case 'r':
          if (times[0].tv_nsec != UTIME_NOW) return unknown_option.declined;
          if (option == 'd' && !take_date(options.value())) return unknown_option.declined;
          if (option == 'r' && !take_times(surveyor.follow(options.value()))) {
            return doubtful_operand.declined;
          }
          break;
        default: return unknown_option.declined;
      }
    }
    if (sets_access != sets_change) times[sets_access ? 1 : 0].tv_nsec = UTIME_OMIT;
    return nullptr;
  }

  /// Knows "@SECONDS".
  bool take_date(std::string_view text) {
    std::int64_t seconds = 0;
    if (!text.starts_with('@') || !parse_canonical(text.substr(1), seconds)) return false;
    times[0] = times[1] = {seconds, 0};
    return seconds >= 0 && seconds <= UINT32_MAX;
  }

  bool take_times(const Operand& reference) {
    times[0] = reference.status.st_atim;
    times[1] = reference.status.st_mtim;
    return reference.is_present();
  }

  void apply(Progress& progress, std::string_view path) const {
    // Opening an existing file is not needless: those who watch it wait for the close.
    constexpr int flags = O_WRONLY | O_CREAT | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    const int directory = progress.host().directory();
    File file = creates ? File::from_call(openat(directory, path.data(), flags, 0666)) : File();
    const int result =
        file ? futimens(file.descriptor(), times) : utimensat(directory, path.data(), times, 0);
    if (result == 0) {
      progress.note_change();
      if (const int error = file ? file.close() : 0) progress.fail("failed to close", path, error);
    } else if (creates && !file && file.error() != EISDIR) {
      progress.fail("cannot touch", path, file.error());
    } else if (creates || errno != ENOENT) {
      progress.fail("setting times of", path, errno);
    }
  }

  timespec times[2] = {{0, UTIME_NOW}, {0, UTIME_NOW}};
  bool creates = true;
};

}  // namespace

Outcome run_touch(Host& host, Arguments arguments) {
  Options options(host, arguments, "acd:mr:", touch_options);
  Surveyor surveyor(host);
  Touch touch;
  if (const char* reason = touch.parse(options, surveyor)) return decline(reason);
  const Arguments paths = options.operands();
  if (paths.empty()) return unsupported_operands;
  // Under an old enough standard, the first of several operands may be a date.
  if (paths.size() > 1 && host.environment("_POSIX2_VERSION") != nullptr) {
    return decline("_POSIX2_VERSION");
  }
  for (const std::string_view path : paths) {
    const Operand operand = surveyor.follow(path);
    const bool is_new =
        (touch.creates ? operand.is_missing() : operand.is_absent()) && !path.ends_with('/');
    if (path == "-" || (!operand.is_present() && !is_new)) return doubtful_operand;
  }
  Progress progress(host, arguments);
  for (const std::string_view path : paths) {
    touch.apply(progress, path);
    if (progress.has_declined()) break;
  }
  return progress.outcome();
}

}  // namespace spry::utilities
