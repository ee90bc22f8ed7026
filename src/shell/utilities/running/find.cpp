// Decides whether a search can be done in-process. Once it begins, it reports its own failures.

#include <fcntl.h>
#include <sys/resource.h>

#include "base/utf8.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/running/find_run.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"

namespace spry::utilities {
namespace finding {
namespace {

/// Looks through small trees beforehand, where some of what they could hold is beyond us.
class Survey final : public Walk {
 public:
  Survey(Host& host, const Route& route, bool needs_ascii_names)
      : Walk(host, route), needs_ascii_names_(needs_ascii_names) {}

 private:
  static constexpr int most_entries = 400;

  /// Links are followed only to what a real child would find too.
  static bool leads_somewhere_plain(const Entry& entry) {
    struct stat status;
    return !entry.follows || open_path(entry.folder, entry.name, O_PATH, status);
  }

  void visit(Entry& entry) override {
    if (++entries_ > most_entries || (needs_ascii_names_ && !utf8::is_ascii(entry.path)) ||
        !leads_somewhere_plain(entry))
      stop();
  }
  void fail(Entry& /*entry*/, int /*error*/) override { stop(); }
  void find_loop(std::string_view /*path*/, std::string_view /*ancestor*/) override { stop(); }

  bool needs_ascii_names_;
  int entries_ = 0;
};

bool passes_survey(Host& host, const Search& search) {
  const Route route{.most_depth = search.route.most_depth, .following = search.route.following};
  Survey survey(host, route, search.needs_ascii_names);
  for (const std::string_view start : search.starts) survey.start_at(start);
  return !survey.has_stopped();
}

/// Whether our quotation marks are sure to be the real one's, or will not be seen.
bool can_word_failure(Host& host) {
  struct stat status;
  return locale_of(host, Category::ctype) == Locale::c || is_surely_c_utf8(host) ||
         (stat_endpoint(host, 2, status) && is_null_device(status));
}

bool can_start_at(Host& host, const Search& search, std::string_view start) {
  if (start.empty() || (search.splits_paths && start.ends_with('/'))) return false;
  struct stat status;
  const int flags = O_PATH | (search.route.following == Following::never ? O_NOFOLLOW : 0);
  const File file = open_path(host.directory(), start.data(), flags, status);
  return file || (file.error() == ENOENT && !start.starts_with("/proc/") && can_word_failure(host));
}

/// On a terminal, the real one hides unprintable bytes.
bool has_ordinary_output(Host& host) {
  struct stat status;
  if (!stat_endpoint(host, 1, status)) return !is_closed(host, 1);
  return !S_ISCHR(status.st_mode) || is_null_device(status);
}

/// The real one keeps fewer folders open.
bool has_descriptors_to_spare() {
  constexpr rlim_t plenty = 64;
  rlimit limit{};
  return getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur >= plenty;
}

const char* obstacle_to(Host& host, const Search& search) {
  if (is_posixly_correct(host) || host.environment("FIND_BLOCK_SIZE") != nullptr) {
    return "a variable changes its behaviour";
  }
  if (!has_ordinary_output(host) || is_closed(host, 2)) return "the output is a device, or closed";
  if (!has_descriptors_to_spare()) return "a low limit on open files";
  for (const std::string_view start : search.starts) {
    if (!can_start_at(host, search, start)) return doubtful_operand.declined;
  }
  const bool needs_survey = search.needs_ascii_names || may_translate_messages(host) ||
                            search.route.following == Following::always;
  if (needs_survey && !passes_survey(host, search)) return "a large or unusual tree";
  return search.deletes && !host.begin_changes() ? "SPRY_VERIFY" : nullptr;
}

}  // namespace
}  // namespace finding

Outcome run_find(Host& host, Arguments arguments) {
  finding::Search search;
  if (const char* reason = finding::parse_search(host, arguments, search)) return decline(reason);
  if (const char* reason = finding::obstacle_to(host, search)) return decline(reason);
  return {host.commit([&] { return finding::carry_out(host, arguments[0], search); })};
}

}  // namespace spry::utilities
