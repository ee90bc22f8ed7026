#include <vector>

#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/collator.hpp"
#include "shell/utilities/text/filter.hpp"

namespace spry::utilities {
namespace {

// A line out of order may be found late, and the real one makes no keys.
constexpr std::size_t largest_comm_input = std::size_t{32} << 10;
constexpr std::size_t largest_collated = std::size_t{4} << 10;

struct KeyedLine {
  std::string_view text;
  std::string_view key;
};

const char* read_sorted(std::string_view text, Collator& collator, std::vector<KeyedLine>& lines) {
  if (has_nul(text)) return "binary input";
  if (!collator.knows(text)) return "locale";
  for (std::string_view previous; !text.empty(); previous = lines.back().key) {
    const std::string_view line = take_line(text);
    lines.push_back({line, collator.key(line)});
    if (lines.back().key < previous) return "unsorted input";
  }
  return nullptr;
}

Buffer in_columns(std::span<const KeyedLine> left, std::span<const KeyedLine> right,
                  std::span<const bool> shows) {
  Buffer output;
  while (!left.empty() || !right.empty()) {
    const int order = left.empty() ? 1 : right.empty() ? -1 : left[0].key.compare(right[0].key);
    const std::string_view line = (order < 0 ? left : right)[0].text;
    if (order <= 0) left = left.subspan(1);
    if (order >= 0) right = right.subspan(1);
    const std::size_t column = order < 0 ? 0 : order > 0 ? 1 : 2;
    if (!shows[column]) continue;
    for (const bool is_shown : shows.first(column)) {
      if (is_shown) output.push_back('\t');
    }
    append_line(output, line);
  }
  return output;
}

}  // namespace

Outcome run_comm(Host& host, Arguments arguments) {
  Options options(host, arguments, "123");
  bool shows[] = {true, true, true};
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    shows[option - '1'] = false;
  }
  if (options.operands().size() != 2) return unsupported_operands;
  Filter filter(host, arguments);
  Collator collator(host);
  const std::size_t limit = collator.orders_by_bytes() ? largest_comm_input : largest_collated;
  if (const char* reason = filter.load(options.operands(), limit)) return decline(reason);
  std::vector<KeyedLine> lines[2];
  for (std::size_t i = 0; i < 2; ++i) {
    if (const char* reason = read_sorted(filter.inputs()[i].bytes(), collator, lines[i])) {
      return decline(reason);
    }
  }
  return filter.finish(in_columns(lines[0], lines[1], shows).view());
}

}  // namespace spry::utilities
