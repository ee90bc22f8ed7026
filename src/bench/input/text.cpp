#include "bench/input/text.hpp"

#include <iconv.h>

#include <utility>

#include "bench/support/failure.hpp"

namespace spry::bench {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

std::string from_utf16(std::string bytes) {
  iconv_t converter = iconv_open("UTF-8//IGNORE", "UTF-16");
  if (converter == reinterpret_cast<iconv_t>(-1)) fail_with_errno("read", "UTF-16");
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  // It may pause after a stray surrogate.
  for (std::size_t before = 0; left != before;) {
    before = left;
    iconv(converter, &in, &left, &out, &room);
  }
  iconv_close(converter);
  text.resize(text.size() - room);
  return text;
}

}  // namespace

Text::Text(const std::function<std::string()>& next_block) : next_block_(next_block) {
  std::string start;
  while (start.size() < utf8_mark.size() && append_block(start)) {
  }
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    while (append_block(start)) {
    }
    start = from_utf16(std::move(start));
  }
  add(std::string_view(start).substr(start.starts_with(utf8_mark) ? utf8_mark.size() : 0));
}

bool Text::read_more() {
  std::string block;
  if (!append_block(block)) return false;
  add(block);
  return true;
}

bool Text::append_block(std::string& bytes) {
  const std::string block = ended_ ? "" : next_block_();
  ended_ = block.empty();
  bytes += block;
  return !ended_;
}

void Text::add(std::string_view text) {
  if (!after_return_ && text.find('\r') == std::string_view::npos) {
    unread_ += text;
    return;
  }
  for (const char c : text) {
    const bool second_of_pair = std::exchange(after_return_, c == '\r') && c == '\n';
    if (!second_of_pair) unread_ += c == '\r' ? '\n' : c;
  }
}

}  // namespace spry::bench
