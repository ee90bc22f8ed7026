// The input is a byte of options, a pattern, a newline and a text.

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "shell/pattern/regex/matcher.hpp"

namespace {

using spry::regex::Matcher;
using spry::regex::Need;
using spry::regex::Verdict;

constexpr std::int64_t budget = 20'000;

void require(bool condition) {
  if (!condition) std::abort();
}

/// Asking for more of a match must not change what was already known of it.
void check_needs_agree(const spry::regex::Regex& regex, std::string_view text) {
  Matcher quick(budget);
  Matcher bounded(budget);
  Matcher full(budget);
  const Verdict exists = quick.search(regex, text, Need::existence);
  const Verdict bounds = bounded.search(regex, text, Need::bounds);
  const Verdict groups = full.search(regex, text, Need::groups);
  if (bounds == Verdict::unknown) return;
  require(exists == bounds);
  if (groups == Verdict::unknown) return;
  require(groups == bounds);
  if (groups == Verdict::no_match) return;
  require(full.start() == bounded.start() && full.end() == bounded.end());
  require(full.start() <= full.end() && full.end() <= text.size());
  for (std::size_t i = 1;
       i < spry::regex::kept_groups && static_cast<int>(i) <= regex.traits.groups; ++i)
    require(full.group(0).find(full.group(i)) != std::string_view::npos);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const bool as_regcomp = data[0] >= 0x80;
  const spry::regex::Options options = {
      .syntax = static_cast<spry::regex::Syntax>(as_regcomp ? 1 : data[0] % 3),
      .extent = static_cast<spry::regex::Extent>(data[0] / 3 % 4),
      .ignore_case = data[0] / 12 % 2 == 1,
      .as_regcomp = as_regcomp,
      .utf8 = data[0] >= 0xC0};
  const std::string_view input(reinterpret_cast<const char*>(data) + 1, size - 1);
  const std::size_t newline = input.find('\n');
  if (const auto regex = spry::regex::compile(input.substr(0, newline), options))
    check_needs_agree(*regex, input.substr(newline + 1));
  return 0;
}
