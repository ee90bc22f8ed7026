#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/c_locale.hpp"
#include "shell/utilities/text/filter.hpp"

namespace spry::utilities {
namespace {

// A line out of order may be found late.
constexpr std::size_t largest_comm_input = std::size_t{32} << 10;

bool has_sorted_lines(std::string_view text) {
  for (std::string_view previous; !text.empty();) {
    const std::string_view line = take_line(text);
    if (line < std::exchange(previous, line)) return false;
  }
  return true;
}

std::string_view first_line(std::string_view text) { return take_line(text); }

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
  if (const char* reason = filter.load(options.operands(), largest_comm_input)) {
    return decline(reason);
  }
  std::string_view left = filter.inputs()[0].bytes();
  std::string_view right = filter.inputs()[1].bytes();
  for (const std::string_view text : {left, right}) {
    if (has_nul(text)) return decline("binary input");
    if (!collates_as_c(host, text)) return decline("locale");
    if (!has_sorted_lines(text)) return decline("unsorted input");
  }
  Buffer output;
  while (!left.empty() || !right.empty()) {
    int order = left.empty() ? 1 : -1;
    if (!left.empty() && !right.empty()) order = first_line(left).compare(first_line(right));
    const std::string_view line = take_line(order > 0 ? right : left);
    if (order == 0) take_line(right);
    const int column = order < 0 ? 0 : order > 0 ? 1 : 2;
    if (!shows[column]) continue;
    for (const bool is_shown : std::span(shows, shows + column)) {
      if (is_shown) output.push_back('\t');
    }
    append_line(output, line);
  }
  return filter.finish(output.view());
}

}  // namespace spry::utilities
