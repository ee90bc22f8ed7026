#include "base/text.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/filter.hpp"

namespace spry::utilities {
namespace {

constexpr std::size_t largest_numbered = std::size_t{64} << 10;
constexpr std::size_t widest_number = 32;

struct Numbering {
  /// False if the option or its value is not known.
  bool take(char option, std::string_view value) {
    switch (option) {
      case 'b': counts_empty = value == "a"; return counts_empty || value == "t";
      case 'n': format = value; return value == "ln" || value == "rn" || value == "rz";
      case 's': separator = value; return value.size() <= widest_number;
      case 'v': return parse_canonical(value, next) && next >= 0 && next <= INT32_MAX;
      case 'w': width = parse_count(value).value_or(0); return width > 0 && width <= widest_number;
      default: return false;
    }
  }

  std::string label_for(std::string_view line) {
    if (line.empty() && !counts_empty) return std::string(width + separator.size(), ' ');
    const Decimal number(next++);
    const std::string_view digits = number;
    const std::string padding(width - std::min(width, digits.size()), format == "rz" ? '0' : ' ');
    return format == "ln" ? concatenate({digits, padding, separator})
                          : concatenate({padding, digits, separator});
  }

  bool counts_empty = false;
  std::string_view format = "rn";
  std::string_view separator = "\t";
  std::int64_t next = 1;
  std::size_t width = 6;
};

}  // namespace

Outcome run_nl(Host& host, Arguments arguments) {
  Options options(host, arguments, "b:n:s:v:w:");
  Numbering numbering;
  while (const char option = options.next()) {
    if (!numbering.take(option, options.value())) return unknown_option;
  }
  Filter filter(host, arguments);
  if (const char* reason = filter.load(options.operands(), largest_numbered)) {
    return filter.fail_to_load(reason);
  }
  Buffer output;
  for (const Input& input : filter.inputs()) {
    for (std::string_view rest = input.bytes(); !rest.empty();) {
      const std::string_view line = take_line(rest);
      if (line.starts_with("\\:")) return decline("unsupported format");
      output.append(numbering.label_for(line));
      append_line(output, line);
    }
  }
  return filter.finish(output.view(), 0, {.varies = true});
}

}  // namespace spry::utilities
