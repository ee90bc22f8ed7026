#include <fcntl.h>

#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/diff/pair.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption cmp_options[] = {{"silent", 's'}, {"quiet", 's'}};

Outcome fail_to_compare(Host& host, Arguments arguments, Arguments paths, bool is_silent,
                        const char* reason) {
  struct stat status;
  const bool opens_first =
      paths[0] == "-" ? !is_closed(host, 0)
                      : !!open_plain_file(host.directory(), paths[0].data(), O_RDONLY, status);
  const std::string_view path = paths[opens_first ? 1 : 0];
  if (is_closed(host, 1) || !diff::may_name_as_missing(host, path)) return decline(reason);
  if (!is_silent) report(host, arguments[0], {path}, ENOENT);
  return {diff::trouble};
}

std::size_t common_size(std::string_view one, std::string_view other) {
  constexpr std::size_t block = 256;
  std::size_t size = 0;
  while (size + block <= one.size() && one.substr(size, block) == other.substr(size, block)) {
    size += block;
  }
  while (size < one.size() && size < other.size() && one[size] == other[size]) ++size;
  return size;
}

std::string end_of_file_message(std::string_view name, std::string_view text, bool counts_lines) {
  if (text.empty()) return concatenate({"cmp: EOF on ", name, " which is empty\n"});
  const bool is_ended = text.ends_with('\n');
  const Decimal line(static_cast<std::int64_t>(count_newlines(text)) + (is_ended ? 0 : 1));
  const std::string place = concatenate({is_ended ? ", line " : ", in line ", line});
  return concatenate({"cmp: EOF on ", name, " after byte ", Decimal(std::ssize(text)),
                      counts_lines ? place : "", "\n"});
}

Outcome tell_difference(Host& host, diff::Pair& pair, Arguments paths) {
  const std::size_t same = common_size(pair.first(), pair.second());
  const bool ends_early = same == pair.first().size() || same == pair.second().size();
  if (goes_to_null(host, ends_early ? 2 : 1)) return pair.finish({}, diff::different);
  if (may_translate_messages(host)) return decline("locale");
  if (!std::ranges::all_of(paths, diff::is_plain_name)) return decline("unusual name");
  const std::string_view common = pair.first().substr(0, same);
  if (ends_early) {
    if (host.has(quirk::cmp_words_early_end_anew)) return diff::files_differ;
    return pair.finish_with_message(end_of_file_message(paths[same == pair.first().size() ? 0 : 1],
                                                        common, !goes_to_null(host, 1)));
  }
  // POSIX prescribes the word "char" for its own locale, to which a missing one falls back.
  const bool is_posix = locale_of(host, Category::messages) == Locale::c;
  if (!is_posix && !is_surely_c_utf8(host)) return decline("locale");
  const Decimal line(static_cast<std::int64_t>(count_newlines(common)) + 1);
  return pair.finish(
      concatenate({paths[0], " ", paths[1], " differ: ", is_posix ? "char " : "byte ",
                   Decimal(std::ssize(common) + 1), ", line ", line, "\n"}),
      diff::different);
}

}  // namespace

Outcome run_cmp(Host& host, Arguments arguments) {
  Options options(host, arguments, "s", cmp_options);
  bool is_silent = false;
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    is_silent = true;
  }
  const Arguments paths = options.operands();
  if (paths.size() != 2) return unsupported_operands;
  diff::Pair pair(host, arguments);
  if (const char* reason = pair.load(paths, !is_silent)) {
    return fail_to_compare(host, arguments, paths, is_silent, reason);
  }
  if (pair.first() == pair.second()) return pair.finish({}, 0);
  if (!pair.drains_at_once()) return decline("may leave input unread");
  return is_silent ? pair.finish({}, diff::different) : tell_difference(host, pair, paths);
}

}  // namespace spry::utilities
