// The input is a pattern, a newline and a text. The searches must agree with one another.

#include <cstdint>
#include <cstdlib>

#include "shell/pattern/glob.hpp"

namespace {

using spry::pattern::Glob;

void require(bool condition) {
  if (!condition) std::abort();
}

void check(std::string_view pattern, std::string_view text, spry::pattern::GlobOptions options) {
  spry::Arena arena;
  const Glob& glob = *Glob::compile(arena, pattern, options);
  require(glob.matches(text) == (glob.longest_prefix(text) == text.size()));
  require(glob.matches(text) == (glob.longest_suffix(text) == text.size()));
  require(glob.shortest_prefix(text) <= glob.longest_prefix(text));
  require(glob.shortest_suffix(text) <= glob.longest_suffix(text));
  for (const std::size_t size : {glob.shortest_prefix(text), glob.longest_prefix(text)}) {
    require(size == Glob::none || glob.matches(text.substr(0, size)));
  }
  for (const std::size_t size : {glob.shortest_suffix(text), glob.longest_suffix(text)}) {
    require(size == Glob::none || glob.matches(text.substr(text.size() - size)));
  }
  const Glob::Match found = glob.find(text);
  require((found.start == 0) == (glob.longest_prefix(text) != Glob::none));
  require(found.start == Glob::none || glob.matches(text.substr(found.start, found.size)));

  spry::Buffer quoted;
  spry::pattern::append_quoted(quoted, text);
  const Glob& itself = *Glob::compile(arena, quoted.view(), options);
  require(itself.matches(text));
  require(options.ignore_case || (itself.is_literal() && itself.literal() == text));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::size_t newline = input.find('\n');
  if (newline == std::string_view::npos) return 0;
  for (const bool utf8 : {false, true}) {
    check(input.substr(0, newline), input.substr(newline + 1), {.utf8 = utf8});
    // Groups may take cubic time.
    check(input.substr(0, newline).substr(0, 100), input.substr(newline + 1, 40),
          {.utf8 = utf8, .bash_brackets = true, .extended = true, .ignore_case = size % 2 == 0});
  }
  return 0;
}
