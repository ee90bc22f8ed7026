#include "shell/expand/characters.hpp"

#include <algorithm>

#include "base/utf8.hpp"

namespace spry::expand {
namespace {

/// This many characters are quicker to walk over than to look up.
constexpr std::size_t short_walk = 16;
constexpr std::size_t long_text = 256;

/// The bytes of the first `count` characters. `count` is left at how many were lacking.
std::size_t skip_characters(std::string_view text, std::size_t& count) {
  if (count > short_walk && count <= text.size() && utf8::is_ascii(text.substr(0, count)))
    return std::exchange(count, 0);
  std::size_t offset = 0;
  for (; count > 0 && offset < text.size(); --count) {
    offset += static_cast<unsigned char>(text[offset]) < 0x80
                  ? 1
                  : utf8::decode(text.substr(offset)).length;
  }
  return offset;
}

}  // namespace

Characters::Cursor& Characters::cursor_in(const state::Value& value) {
  const std::string_view text = value.text();
  auto* cursor =
      std::ranges::find(cursors_, text.data(), [](const Cursor& each) { return each.text.data(); });
  // Any change takes the mark off, and marking replaces what was known about those bytes.
  if (cursor == cursors_.end()) {
    cursor = &cursors_[next_to_replace_++ % cursors_.size()];
  } else if (value.is_marked() && cursor->text.size() == text.size()) {
    return *cursor;
  }
  value.mark();
  return *cursor = {text, utf8::count_characters(text)};
}

std::size_t Characters::count(std::string_view text, const state::Value* owner) {
  if (owner == nullptr) return utf8::count_characters(text);
  return owner->is_ascii() ? text.size() : cursor_in(*owner).count;
}

std::string_view Characters::slice(std::string_view text, const state::Value* owner,
                                   std::size_t first, std::size_t most) {
  // A loop that drops the first characters of a long text must not scan the rest each time.
  if (owner == nullptr || (first <= short_walk && text.size() > long_text)) {
    text.remove_prefix(skip_characters(text, first));
    if (first > 0) return {};
  } else if (owner->is_ascii()) {
    return first <= text.size() ? text.substr(first, most) : std::string_view();
  } else {
    Cursor& cursor = cursor_in(*owner);
    if (first > cursor.count) return {};
    for (; cursor.index > first; --cursor.index)
      cursor.offset -= utf8::decode_last(text.substr(0, cursor.offset)).length;
    std::size_t ahead = first - std::exchange(cursor.index, first);
    cursor.offset += skip_characters(text.substr(cursor.offset), ahead);
    text.remove_prefix(cursor.offset);
  }
  return most >= text.size() ? text : text.substr(0, skip_characters(text, most));
}

}  // namespace spry::expand
