#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/c_locale.hpp"
#include "shell/utilities/text/filter.hpp"

namespace spry::utilities {
namespace {

constexpr std::size_t count_width = 7;

/// Removes the copies of `line` that `text` starts with, and counts them.
std::size_t take_copies(std::string_view& text, std::string_view line) {
  std::size_t copies = 0;
  for (std::string_view rest = text; !rest.empty() && take_line(rest) == line; text = rest)
    ++copies;
  return copies;
}

}  // namespace

Outcome run_uniq(Host& host, Arguments arguments) {
  Options options(host, arguments, "cdu");
  bool shows_counts = false;
  bool shows_single = true;
  bool shows_repeated = true;
  for (char letter = options.next(); letter != Options::end; letter = options.next()) {
    switch (letter) {
      case 'c': shows_counts = true; break;
      case 'd': shows_single = false; break;
      case 'u': shows_repeated = false; break;
      default: return decline("unknown option");
    }
  }
  const Arguments operands = options.operands();
  if (!operands.empty() && operands[0].starts_with('+')) return decline("obsolete form");
  Filter filter(host, arguments);
  if (const char* reason = filter.load_one(operands)) return filter.fail_to_load(reason);
  if (!reads_as_c(host, filter.only_text())) return decline("locale");

  Buffer output;
  for (std::string_view rest = filter.only_text(); !rest.empty();) {
    const std::string_view line = take_line(rest);
    const std::size_t count = 1 + take_copies(rest, line);
    if (!(count == 1 ? shows_single : shows_repeated)) continue;
    if (shows_counts) {
      append_count(output, count, count_width);
      output.push_back(' ');
    }
    append_line(output, line);
  }
  return filter.finish(output.view());
}

}  // namespace spry::utilities
