// The input is a word, in which each `"` starts or ends a quoted part.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "shell/expand/braces.hpp"

namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

std::vector<spry::syntax::Part> parts_of(std::string_view text) {
  std::vector<spry::syntax::Part> parts;
  for (bool quoted = false; !text.empty(); quoted = !quoted) {
    const std::string_view piece = text.substr(0, text.find('"'));
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
    spry::syntax::Part& part = parts.emplace_back();
    part.quoted = quoted;
    part.bytes = piece.data();
    part.size = static_cast<std::uint32_t>(piece.size());
  }
  return parts;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view text(reinterpret_cast<const char*>(data), std::min<std::size_t>(size, 60));
  text = text.substr(0, text.find('\0'));
  const std::vector<spry::syntax::Part> parts = parts_of(text);
  spry::syntax::Word word;
  word.first = parts.data();
  word.count = static_cast<std::uint32_t>(parts.size());

  spry::Arena arena;
  spry::expand::BraceExpansion expansion(word, arena);
  for (int count = 0; count < 200 && !expansion.is_too_large(); ++count) {
    const spry::syntax::Word* next = expansion.next();
    if (next == nullptr) break;
    require(count == 0 || text.find('{') != std::string_view::npos);
    std::size_t length = 0;
    for (const spry::syntax::Part& part : next->parts()) length += part.size;
    require(next->count > 0 && length <= text.size());
  }
  return 0;
}
