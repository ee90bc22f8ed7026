#include <cstdint>
#include <vector>

#include "shell/utilities/list.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/c_locale.hpp"
#include "shell/utilities/text/filter.hpp"

namespace spry::utilities {
namespace {

constexpr std::size_t most_ranges = 16;

constexpr LongOption cut_options[] = {
    {"bytes", 'b'}, {"characters", 'c'}, {"delimiter", 'd'}, {"fields", 'f'}};

struct Range {
  std::size_t first;
  std::size_t last;
};

struct CutRequest {
  char unit = 0;              // The option that gave the list.
  std::vector<Range> ranges;  // In order, with gaps between them.
  std::optional<char> delimiter;
  bool skips_undelimited = false;
};

std::optional<Range> parse_range(std::string_view text) {
  const std::size_t dash = text.find('-');
  const std::string_view from = text.substr(0, dash);
  const std::string_view to = text.substr(dash + 1);  // All of it, if there is no dash.
  const std::size_t first = from.empty() && !to.empty() ? 1 : parse_count(from).value_or(0);
  const std::size_t last = to.empty() ? SIZE_MAX : parse_count(to).value_or(0);
  if (first == 0 || first > last) return std::nullopt;
  return Range{first, last};
}

void include(std::vector<Range>& ranges, Range added) {
  std::erase_if(ranges, [&](Range range) {
    if (range.first - 1 > added.last || added.first - 1 > range.last) return false;
    added = {std::min(range.first, added.first), std::max(range.last, added.last)};
    return true;
  });
  ranges.insert(std::ranges::upper_bound(ranges, added.first, {}, &Range::first), added);
}

bool parse_list(std::string_view list, std::vector<Range>& ranges) {
  for (std::size_t count = 0; count < most_ranges; ++count) {
    const std::size_t comma = list.find(',');
    const std::optional<Range> range = parse_range(list.substr(0, comma));
    if (!range) return false;
    include(ranges, *range);
    if (comma == std::string_view::npos) return true;
    list.remove_prefix(comma + 1);
  }
  return false;
}

const char* read_options(Options& options, CutRequest& request) {
  for (char letter = options.next(); letter != Options::end; letter = options.next()) {
    if (letter == Options::unknown) return "unknown option";
    if (letter == 's') {
      request.skips_undelimited = true;
    } else if (letter == 'd') {
      const std::string_view value = options.value();
      if (value.size() != 1 || value[0] == '\n' || (value[0] & 0x80) != 0) return "odd delimiter";
      request.delimiter = value[0];
    } else if (std::exchange(request.unit, letter) != 0 ||
               !parse_list(options.value(), request.ranges)) {
      return "unsupported list";
    }
  }
  const bool needs_fields = request.delimiter || request.skips_undelimited;
  return request.unit == 0 || (needs_fields && request.unit != 'f') ? "usage error" : nullptr;
}

// These two write no more than the line and a newline at `to`, and return where they stopped.

char* cut_bytes(const CutRequest& request, std::string_view line, char* to) {
  const char* from = line.data();
  for (const Range range : request.ranges) {
    if (range.first > line.size()) break;
    to = std::copy(from + range.first - 1, from + std::min(range.last, line.size()), to);
  }
  *to++ = '\n';
  return to;
}

char* cut_fields(const CutRequest& request, std::string_view line, char* to) {
  const char delimiter = request.delimiter.value_or('\t');
  const char* from = line.data();
  const char* const end = from + line.size();
  const char* field_end = std::find(from, end, delimiter);
  if (field_end == end) {
    if (request.skips_undelimited) return to;
    to = std::copy(from, end, to);
    *to++ = '\n';
    return to;
  }
  std::size_t number = 1;  // Of the field at `from`.
  const auto advance_to = [&](std::size_t wanted) {
    for (; number < wanted && field_end != end; ++number) {
      from = field_end + 1;
      field_end = std::find(from, end, delimiter);
    }
    return number == wanted;
  };
  for (const Range& range : request.ranges) {
    if (!advance_to(range.first)) break;
    const char* const start = from;
    if (range.last == SIZE_MAX) field_end = end;
    advance_to(range.last);
    if (&range != request.ranges.data()) *to++ = delimiter;
    to = std::copy(start, field_end, to);
  }
  *to++ = '\n';
  return to;
}

}  // namespace

Outcome run_cut(Host& host, Arguments arguments) {
  Options options(host, arguments, "b:c:d:f:s", cut_options);
  CutRequest request;
  if (const char* reason = read_options(options, request)) return decline(reason);
  // Newer releases, and Red Hat's, read characters, which may hide a delimiter in some encodings.
  if (locale_of(host, Category::ctype) == Locale::other) return decline("locale");
  Filter filter(host, arguments);
  if (const char* reason = filter.load(options.operands())) return filter.fail_to_load(reason);
  const auto cut_line = request.unit == 'f' ? cut_fields : cut_bytes;
  for (const Input& input : filter.inputs()) {
    // Some builds count characters for -c, and others bytes.
    if (request.unit == 'c' && !reads_as_c(host, input.bytes())) return decline("locale");
  }
  Buffer output;
  char* const start = output.reserve(filter.total_size() + filter.inputs().size());
  char* to = start;
  for (const Input& input : filter.inputs()) {
    for (std::string_view rest = input.bytes(); !rest.empty();) {
      to = cut_line(request, take_line(rest), to);
    }
  }
  output.commit(static_cast<std::size_t>(to - start));
  return filter.finish(output.view());
}

}  // namespace spry::utilities
