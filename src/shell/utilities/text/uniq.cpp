#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/c_locale.hpp"
#include "shell/utilities/text/filter.hpp"

namespace spry::utilities {
namespace {

constexpr std::size_t count_width = 7;

/// The part of a line that is compared.
struct Key {
  std::string_view of(std::string_view line) const {
    std::size_t start = 0;
    for (std::size_t i = 0; i < skipped_fields && start < line.size(); ++i)
      start = line.find_first_of(" \t", line.find_first_not_of(" \t", start));
    line.remove_prefix(std::min(start, line.size()));
    return line.substr(std::min(skipped_bytes, line.size()), width);
  }

  std::size_t skipped_fields = 0;
  std::size_t skipped_bytes = 0;
  std::size_t width = std::string_view::npos;
};

bool read_count(std::string_view text, std::size_t& count) {
  const std::optional<std::size_t> value = parse_count(text);
  count = value.value_or(0);
  return value.has_value();
}

/// Removes the lines like `line` that `text` starts with, and counts them.
std::size_t take_copies(std::string_view& text, std::string_view line, const Key& key) {
  const std::string_view wanted = key.of(line);
  std::size_t copies = 0;
  for (std::string_view rest = text; !rest.empty() && key.of(take_line(rest)) == wanted;
       text = rest)
    ++copies;
  return copies;
}

}  // namespace

Outcome run_uniq(Host& host, Arguments arguments) {
  Options options(host, arguments, "cduf:s:w:");
  Key key;
  bool shows_counts = false;
  bool shows_single = true;
  bool shows_repeated = true;
  while (const char letter = options.next()) {
    bool is_known = true;
    switch (letter) {
      case 'c': shows_counts = true; break;
      case 'd': shows_single = false; break;
      case 'u': shows_repeated = false; break;
      case 'f': is_known = read_count(options.value(), key.skipped_fields); break;
      case 's': is_known = read_count(options.value(), key.skipped_bytes); break;
      case 'w': is_known = read_count(options.value(), key.width); break;
      default: is_known = false;
    }
    if (!is_known) return unknown_option;
  }
  const Arguments operands = options.operands();
  if (!operands.empty() && operands[0].starts_with('+')) return decline("obsolete form");
  Filter filter(host, arguments);
  if (const char* reason = filter.load_one(operands)) return filter.fail_to_load(reason);
  if (!reads_as_c(host, filter.only_text())) return decline("locale");

  Buffer output;
  for (std::string_view rest = filter.only_text(); !rest.empty();) {
    const std::string_view line = take_line(rest);
    const std::size_t count = 1 + take_copies(rest, line, key);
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
