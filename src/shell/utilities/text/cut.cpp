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
  bool selects(std::size_t number) const {
    return std::ranges::any_of(
        ranges, [&](Range range) { return number >= range.first && number <= range.last; });
  }

  char unit = 0;  // The option that gave the list.
  std::vector<Range> ranges;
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

bool parse_list(std::string_view list, std::vector<Range>& ranges) {
  while (ranges.size() < most_ranges) {
    const std::size_t comma = list.find(',');
    const std::optional<Range> range = parse_range(list.substr(0, comma));
    if (!range) return false;
    ranges.push_back(*range);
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

void cut_bytes(const CutRequest& request, std::string_view line, Buffer& output) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (request.selects(i + 1)) output.push_back(line[i]);
  }
  output.push_back('\n');
}

void cut_fields(const CutRequest& request, std::string_view line, Buffer& output) {
  const char delimiter = request.delimiter.value_or('\t');
  if (line.find(delimiter) == std::string_view::npos) {
    if (!request.skips_undelimited) append_line(output, line);
    return;
  }
  bool is_first = true;
  for (std::size_t start = 0, number = 1; start <= line.size(); ++number) {
    const std::string_view field = line.substr(start, line.find(delimiter, start) - start);
    start += field.size() + 1;
    if (!request.selects(number)) continue;
    if (!std::exchange(is_first, false)) output.push_back(delimiter);
    output.append(field);
  }
  output.push_back('\n');
}

}  // namespace

Outcome run_cut(Host& host, Arguments arguments) {
  Options options(host, arguments, "b:c:d:f:s", cut_options);
  CutRequest request;
  if (const char* reason = read_options(options, request)) return decline(reason);
  // Newer releases, and Red Hat's, read characters, which may hide a delimiter in some encodings.
  if (locale_of(host, Category::ctype) == Locale::other) return decline("locale");
  Filter filter(host, arguments);
  if (const char* reason = filter.load(options.operands())) return decline(reason);
  const auto cut_line = request.unit == 'f' ? cut_fields : cut_bytes;
  Buffer output;
  for (const Input& input : filter.inputs()) {
    // Some builds count characters for -c, and others bytes.
    if (request.unit == 'c' && !reads_as_c(host, input.bytes())) return decline("locale");
    for (std::string_view rest = input.bytes(); !rest.empty();)
      cut_line(request, take_line(rest), output);
  }
  return filter.finish(output.view());
}

}  // namespace spry::utilities
