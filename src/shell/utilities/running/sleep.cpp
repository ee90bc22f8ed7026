#include "base/text.hpp"
#include "shell/utilities/list.hpp"

namespace spry::utilities {
namespace {

/// Beside a longer sleep an exec costs nothing, and somebody may look for the process.
constexpr std::int64_t longest_sleep = 1'000'000;

/// Reads "D", "D.DDD" or ".DDD", with an optional "s". Rounds up.
std::optional<std::int64_t> parse_microseconds(std::string_view text) {
  if (text.ends_with('s')) text.remove_suffix(1);
  if (text.empty() || text == ".") return std::nullopt;
  std::int64_t total = 0;
  if (is_digit(text[0])) {
    total = (text[0] - '0') * std::int64_t{1'000'000};
    text.remove_prefix(1);
  }
  if (text.empty()) return total;
  if (text[0] != '.') return std::nullopt;
  std::int64_t unit = 100'000;
  for (const char digit : text.substr(1)) {
    if (!is_digit(digit)) return std::nullopt;
    total += (digit - '0') * unit;
    unit = std::max<std::int64_t>(unit / 10, 1);
  }
  return total;
}

}  // namespace

Outcome run_sleep(Host& host, Arguments arguments) {
  if (arguments.size() != 2) return unsupported_operands;
  const std::optional<std::int64_t> time = parse_microseconds(arguments[1]);
  if (!time || *time > longest_sleep) return decline("not a short time");
  const std::optional<int> status = host.sleep(*time);
  return status ? Outcome{*status} : decline("it needs a process anyway");
}

}  // namespace spry::utilities
