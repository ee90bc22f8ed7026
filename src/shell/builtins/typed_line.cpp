#include "shell/builtins/typed_line.hpp"

#include <bit>

#include "base/utf8.hpp"

namespace spry::builtins {
namespace {

constexpr char control(char letter) { return static_cast<char>(letter ^ '@'); }

bool is_whole_key(std::string_view bytes) {
  if (bytes[0] != control('[')) {
    return std::cmp_greater_equal(bytes.size(),
                                  std::countl_one(static_cast<unsigned char>(bytes[0])));
  }
  if (bytes.size() == 2) return bytes[1] != '[' && bytes[1] != 'O';
  return bytes.size() > 2 && bytes.back() >= '@';
}

/// The control character that does what an escape sequence does; 0 if there is none.
char meaning_of_sequence(std::string_view sequence) {
  if (sequence.size() < 3) return 0;
  const std::string_view name = sequence.substr(2);
  if (name == "D") return control('B');
  if (name == "C") return control('F');
  if (name == "H" || name == "1~") return control('A');
  if (name == "F" || name == "4~") return control('E');
  return name == "3~" ? control('D') : '\0';
}

}  // namespace

TypedLine::Progress TypedLine::type(char byte) {
  if (byte == '\n' || byte == '\r') return Progress::accepted;
  if (byte == control('D') && text_.empty()) return Progress::input_ended;
  key_ += byte;
  if (is_whole_key(key_)) press(std::exchange(key_, {}));
  return Progress::goes_on;
}

void TypedLine::press(std::string_view key) {
  const char first = key[0] == control('[') ? meaning_of_sequence(key) : key[0];
  switch (first) {
    case control('A'): return move_to(0);
    case control('E'): return move_to(text_.size());
    case control('B'): return move_to(previous());
    case control('F'): return move_to(next());
    case control('?'):
    case control('H'): return replace(previous(), cursor_, "");
    case control('D'): return replace(cursor_, next(), "");
    case control('W'): return replace(word_start(), cursor_, "");
    case control('U'): return replace(0, cursor_, "");
    case control('K'): return replace(cursor_, text_.size(), "");
    default:
      if (static_cast<unsigned char>(first) >= ' ') replace(cursor_, cursor_, key);
  }
}

std::size_t TypedLine::previous() const {
  return cursor_ == 0 ? 0 : cursor_ - utf8::decode_last(text().substr(0, cursor_)).length;
}

std::size_t TypedLine::next() const {
  return cursor_ == text_.size() ? cursor_ : cursor_ + utf8::decode(text().substr(cursor_)).length;
}

std::size_t TypedLine::word_start() const {
  std::size_t start = cursor_;
  while (start > 0 && text_[start - 1] == ' ') --start;
  while (start > 0 && text_[start - 1] != ' ') --start;
  return start;
}

void TypedLine::move_to(std::size_t position) {
  if (position >= cursor_) {
    echo_ += text().substr(cursor_, position - cursor_);
  } else {
    echo_.append(utf8::count_characters(text().substr(position, cursor_ - position)), '\b');
  }
  cursor_ = position;
}

void TypedLine::replace(std::size_t from, std::size_t to, std::string_view text) {
  move_to(from);
  text_.replace(from, to - from, text);
  move_to(text_.size());
  if (to > from) echo_ += "\033[K";
  move_to(from + text.size());
}

}  // namespace spry::builtins
