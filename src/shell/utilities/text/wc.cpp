#include <unistd.h>
#include <algorithm>

#include <string>

#include "base/text.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/paths.hpp"
#include "shell/utilities/text/c_locale.hpp"
#include "shell/utilities/text/filter.hpp"

namespace spry::utilities {
namespace {

constexpr std::size_t largest_counted_input = std::size_t{512} << 10;
constexpr std::string_view all_columns = "lwmc";  // In the order of printing.

constexpr LongOption wc_options[] = {
    {"bytes", 'c'}, {"chars", 'm'}, {"lines", 'l'}, {"words", 'w'}};

/// Empty if there are unprintable bytes, which versions count in different ways.
std::optional<std::size_t> count_words(std::string_view text) {
  const char* const bytes = text.data();
  const auto is_within = [bytes](std::size_t at, char first, char last) {
    return static_cast<unsigned char>(bytes[at] - first) <=
           static_cast<unsigned char>(last - first);
  };
  const auto is_plain = [&](std::size_t at) {
    return is_within(at, ' ', '~') != is_within(at, '\t', '\r');
  };
  if (count_places(0, text.size(), is_plain) != text.size()) return std::nullopt;
  const auto starts_word = [&](std::size_t at) {
    return is_within(at, '!', '~') > is_within(at - 1, '!', '~');
  };
  return (!text.empty() && text[0] > ' ' ? 1U : 0U) + count_places(1, text.size(), starts_word);
}

std::optional<std::size_t> count(Host& host, char column, std::string_view text) {
  if (column == 'l') return count_newlines(text);
  if (column == 'w') return count_words(text);
  if (column == 'm' && !reads_as_c(host, text)) return std::nullopt;
  return text.size();
}

/// The real wc chooses this before it reads, from the sizes of the files.
std::size_t column_width(Host& host, std::span<const Input> inputs) {
  constexpr std::size_t width_for_unknown_size = 7;
  std::size_t least = 1;
  std::int64_t total = 0;
  for (const Input& input : inputs) {
    struct stat status;
    if (!input.is_regular_file()) {
      least = width_for_unknown_size;
    } else if (input.is_standard_input() && stat_endpoint(host, 0, status)) {
      total += status.st_size;  // With what has been read already.
    } else {
      total += std::ssize(input.bytes());
    }
  }
  return std::max(least, Decimal(total).view().size());
}

/// To count bytes alone the real wc trusts a file's size, unless that is whole pages as in /proc.
bool trusts_size_of_standard_input(Host& host) {
  struct stat status;
  return stat_endpoint(host, 0, status) && S_ISREG(status.st_mode) &&
         status.st_size % sysconf(_SC_PAGESIZE) != 0;
}

void append_row(Buffer& output, std::span<const std::size_t> counts, std::size_t width,
                std::string_view name) {
  for (const std::size_t number : counts) {
    append_count(output, number, width);
    output.push_back(' ');
  }
  if (name.empty()) output.truncate(output.size() - 1);
  append_line(output, name);
}

/// Empty for an unknown option.
std::string read_columns(Options& options) {
  std::string chosen;
  for (char letter = options.next(); letter != Options::end; letter = options.next()) {
    if (letter == Options::unknown) return {};
    chosen += letter;
  }
  if (chosen.empty()) return "lwc";
  std::string columns;
  for (const char column : all_columns) {
    if (chosen.find(column) != std::string::npos) columns += column;
  }
  return columns;
}

}  // namespace

Outcome run_wc(Host& host, Arguments arguments) {
  Options options(host, arguments, all_columns, wc_options);
  const std::string columns = read_columns(options);
  if (columns.empty()) return decline("unknown option");
  const Arguments names = options.operands();
  const bool has_total = names.size() > 1;
  if (has_total && may_translate_messages(host)) return decline("locale");
  Filter filter(host, arguments);
  if (const char* reason = filter.load(names, largest_counted_input))
    return filter.fail_to_load(reason);

  const std::size_t width =
      has_total || columns.size() > 1 ? column_width(host, filter.inputs()) : 1;
  std::size_t totals[all_columns.size()] = {};
  Buffer output;
  for (std::size_t row = 0; row < filter.inputs().size(); ++row) {
    const std::string_view name = names.empty() ? "" : names[row];
    if (name.find('\n') != std::string_view::npos) return decline("name needs quoting");
    std::size_t counts[all_columns.size()] = {};
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::optional<std::size_t> number =
          count(host, columns[i], filter.inputs()[row].bytes());
      if (!number) return decline("not plain text");
      totals[i] += counts[i] = *number;
    }
    append_row(output, {counts, columns.size()}, width, name);
  }
  const bool may_skip_reading = host.has(quirk::wc_leaves_sized_input_unread) &&
                                columns.find_first_of("lw") == std::string::npos;
  for (const Input& input : filter.inputs()) {
    if (!may_skip_reading || !input.is_standard_input() || !trusts_size_of_standard_input(host))
      continue;
    // For -m it reads all the same, if the locale is a multibyte one and is installed.
    if (columns != "c" && locale_of(host, Category::ctype) != Locale::c) return decline("locale");
    filter.stop_reading(input, 0);
  }
  if (has_total) append_row(output, {totals, columns.size()}, width, "total");
  return filter.finish(output.view(), 0,
                       {.names_cause = host.has(quirk::wc_names_cause_of_failed_write)});
}

}  // namespace spry::utilities
