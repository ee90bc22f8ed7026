#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/input.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption cmp_options[] = {{"silent", 's'}, {"quiet", 's'}};
constexpr LongOption diff_options[] = {{"brief", 'q'}, {"unified", 'u'}, {"text", 'a'}};
constexpr std::size_t largest_compared = std::size_t{256} * 1024;
// Where a difference would be printed, the files may be read in vain.
constexpr std::size_t largest_shown = std::size_t{64} * 1024;
constexpr Outcome files_differ = decline("files differ");

struct Pair {
  Input first;
  Input second;

  /// Returns null, or the reason to decline.
  const char* load(Host& host, Arguments paths, bool is_silent) {
    const std::size_t limit = is_silent ? largest_compared : largest_shown;
    if (paths.size() != 2) return unsupported_operands.declined;
    if (is_closed(host, 1)) return "closed output";
    if (const char* reason = first.load(host, paths[0], limit)) return reason;
    if (const char* reason = second.load(host, paths[1], limit)) return reason;
    // The real ones would not read it.
    const bool is_one_file = is_same_file(first.status(), second.status());
    return is_one_file && has_standard_input() ? "input is compared with itself" : nullptr;
  }

  bool has_standard_input() const {
    return first.is_standard_input() || second.is_standard_input();
  }
  bool is_equal() const { return first.bytes() == second.bytes(); }

  bool one_begins_other() const {
    return first.bytes().starts_with(second.bytes()) || second.bytes().starts_with(first.bytes());
  }

  Outcome finish_as_equal(Host& host) const {
    first.consume(host);
    second.consume(host);
    return {};
  }
};

bool is_discarded(Host& host, int descriptor) {
  struct stat status;
  return stat_endpoint(host, descriptor, status) && is_null_device(status);
}

/// Scripts ask whether a file has changed before it exists, and silence the complaint.
Outcome fail_quietly_or_decline(Host& host, Arguments paths, const char* reason) {
  constexpr int trouble = 2;
  if (paths.size() != 2 || !is_discarded(host, 2) || is_closed(host, 1)) return decline(reason);
  Surveyor surveyor(host);
  bool any_missing = false;
  for (const std::string_view path : paths) {
    const Operand operand = surveyor.follow(path);
    if (path == "-" || (!operand.is_missing() && !operand.is_file())) return decline(reason);
    any_missing |= operand.is_missing();
  }
  return any_missing ? Outcome{trouble} : decline(reason);
}

}  // namespace

Outcome run_cmp(Host& host, Arguments arguments) {
  Options options(host, arguments, "s", cmp_options);
  bool silent = false;
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    silent = true;
  }
  Pair pair;
  if (const char* reason = pair.load(host, options.operands(), silent)) {
    return fail_quietly_or_decline(host, options.operands(), reason);
  }
  if (pair.is_equal()) return pair.finish_as_equal(host);
  // How far the real one reads depends on where they differ.
  if (pair.has_standard_input()) return files_differ;
  // An early end of file is told on standard error.
  if (silent || (!pair.one_begins_other() && is_discarded(host, 1))) return {1};
  return files_differ;
}

Outcome run_diff(Host& host, Arguments arguments) {
  // None of these makes equal files print anything.
  Options options(host, arguments, "abBciqruw", diff_options);
  char style = '\0';
  bool ignores_some_changes = false;
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    ignores_some_changes |= option == 'b' || option == 'B' || option == 'i' || option == 'w';
    if (option != 'c' && option != 'u') continue;
    if (style != '\0' && style != option) return would_fail;
    style = option;
  }
  Pair pair;
  if (const char* reason =
          pair.load(host, options.operands(), !ignores_some_changes && is_discarded(host, 1))) {
    return fail_quietly_or_decline(host, options.operands(), reason);
  }
  if (pair.is_equal()) return pair.finish_as_equal(host);
  if (ignores_some_changes || pair.has_standard_input()) return files_differ;
  return is_discarded(host, 1) ? Outcome{1} : files_differ;
}

}  // namespace spry::utilities
