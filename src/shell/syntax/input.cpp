#include "shell/syntax/input.hpp"

#include <algorithm>
#include <functional>

#include "base/utf8.hpp"
#include "shell/syntax/strays.hpp"

namespace spry::syntax {
namespace {

/// With CR alone ending its lines, a script that starts with a comment would silently do nothing.
bool is_one_comment_by_mistake(std::string_view text) {
  return text.starts_with('#') && text.find('\n') == std::string_view::npos &&
         text.find('\r') < text.size() - 1;
}

const char* reason_to_refuse(std::string_view start) {
  using namespace std::string_view_literals;
  if (start.starts_with("\177ELF")) return "the file is a compiled program, not a script";
  if (start.starts_with("\xFF\xFE\0\0"sv) || start.starts_with("\0\0\xFE\xFF"sv)) {
    return "the file is in UTF-32; save it as UTF-8";
  }
  if (is_one_comment_by_mistake(start)) {
    return "the file's lines end in a carriage return (CR) alone; save it with newlines (LF)";
  }
  return looks_like_utf16(start) ? "the file is in UTF-16; save it as UTF-8" : nullptr;
}

bool holds_no_command(std::string_view text) {
  const char* end = end_of(text);
  for (const char* at = text.data(); at != end;) {
    if (*at == '#') {
      at = find_any<'\n'>(at, end);
    } else if (*at == ' ' || *at == '\t' || *at == '\n') {
      ++at;
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace

int Input::refill() {
  while (cursor_ == end_) {
    if (alias_ != nullptr) {
      passed_blank_alias_ |= alias_->text.ends_with(' ') || alias_->text.ends_with('\t');
      rewind(alias_->resume);
    } else if (ended_) {
      return end_of_input;
    } else {
      read_chunk();
    }
  }
  return static_cast<unsigned char>(*cursor_);
}

int Input::skip_continuations() {
  int byte = '\\';
  while (byte == '\\' && end_ - cursor_ > 1 && cursor_[1] == '\n') {
    skip();
    skip_newline();
    byte = peek_raw();
  }
  return byte;
}

void Input::read_chunk() {
  // The old chunk dies in `read`, which may throw, so let go of it first.
  if (pins_ == 0 && !(keeps_text_ && inside_command_)) {
    held_.clear();
    command_start_ = 0;
  } else if (window_.data() != held_.data()) {
    held_.clear();
    held_.append(window_);
  }
  const Position resume{nullptr, held_.size(), line_};
  window_ = held_.view();
  rewind(resume);

  std::string_view chunk = source_->read(std::exchange(inside_command_, true));
  if (std::exchange(at_file_start_, false)) chunk = examine_file_start(chunk);
  ended_ = !chunk.ends_with('\n');
  if (!chunk.empty()) ended_with_newline_ = !ended_;
  const bool has_nul = find_any<'\0'>(chunk.data(), end_of(chunk)) != end_of(chunk);
  if (has_nul || is_windows_file_ || !held_.empty()) {
    hold_clean(chunk);
    chunk = held_.view();
  }
  window_ = chunk;
  rewind(resume);
}

std::string_view Input::examine_file_start(std::string_view chunk) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  refusal_ = reason_to_refuse(chunk);
  if (refusal_ != nullptr) return {};
  if (chunk.starts_with(byte_order_mark)) chunk.remove_prefix(byte_order_mark.size());
  const char* newline = find_any<'\n'>(chunk.data(), end_of(chunk));
  is_windows_file_ = newline != end_of(chunk) && between(chunk.data(), newline).ends_with('\r');
  return chunk;
}

/// Appends to `held_` without NULs, nor the CR that ends a Windows file's line.
void Input::hold_clean(std::string_view chunk) {
  const char* end = end_of(chunk);
  for (const char* at = chunk.data(); at != end; ++at) {
    const char* stop = find_any<'\0', '\r'>(at, end);
    held_.append(between(at, stop));
    if (stop == end) break;
    const bool ends_line = is_windows_file_ && (stop + 1 == end || stop[1] == '\n');
    if (*stop == '\r' && !ends_line) held_.push_back('\r');
    at = stop;
  }
}

Input::Position Input::position() const {
  const char* start = alias_ != nullptr ? alias_->text.data() : window_.data();
  return {alias_, static_cast<std::size_t>(cursor_ - start), line_};
}

Input::Position Input::source_position() const {
  Position place = position();
  while (place.alias != nullptr) place = place.alias->resume;
  return place;
}

std::string_view Input::join_text_since(Position start, Buffer& spare) const {
  for (; start.alias != nullptr && start.alias != alias_; start = start.alias->resume) {
    spare.append(start.alias->text.substr(start.offset));
  }
  const std::string_view text = start.alias != nullptr ? start.alias->text : window_;
  const std::size_t end = (start.alias != nullptr ? position() : source_position()).offset;
  spare.append(text.substr(start.offset, end - start.offset));
  return spare.view();
}

void Input::rewind(Position position) {
  alias_ = position.alias;
  const std::string_view text = alias_ != nullptr ? alias_->text : window_;
  cursor_ = text.data() + position.offset;
  end_ = end_of(text);
  line_ = position.line;
}

void Input::push_alias(std::string_view name, std::string_view text, const Alias* origin) {
  Arena& arena = alias_arena_;
  rewind({arena.make<Alias>(arena.copy(name), arena.copy(text), origin, position()), 0, line_});
}

void Input::begin_command() {
  while (alias_ != nullptr && cursor_ == end_) rewind(alias_->resume);
  if (alias_ == nullptr) alias_arena_.clear();
  pins_ = 0;
  passed_blank_alias_ = false;
  inside_command_ = cursor_ != end_;
  command_start_ = source_position().offset;
}

bool Input::skip_lines(std::string_view lines) {
  begin_command();
  if (alias_ != nullptr) return false;
  if (cursor_ == end_) refill();  // Before the pin, which would keep the spent chunk.
  const Position start = pin();
  std::string_view rest = lines;
  while (!rest.empty() && peek_raw() != end_of_input) {
    const std::string_view piece = rest.substr(0, between(cursor_, end_).size());
    if (!between(cursor_, end_).starts_with(piece)) break;
    cursor_ += piece.size();
    rest.remove_prefix(piece.size());
  }
  const bool matches = rest.empty() && (lines.ends_with('\n') || peek_raw() == end_of_input);
  if (matches) {
    line_ += static_cast<std::uint32_t>(std::ranges::count(lines, '\n'));
  } else {
    rewind(start);
  }
  unpin();
  return matches;
}

std::string_view Input::command_text() const {
  return between(window_.data() + command_start_, window_.data() + source_position().offset);
}

bool Input::is_spent() const {
  Position place = position();
  for (; place.alias != nullptr; place = place.alias->resume) {
    if (!holds_no_command(place.alias->text.substr(place.offset))) return false;
  }
  return holds_no_command(window_.substr(place.offset));
}

void Input::drop_line(bool even_if_untouched) {
  rewind(source_position());
  ended_ = false;
  const bool untouched = cursor_ == window_.data() || cursor_[-1] == '\n';
  if (untouched && !even_if_untouched) return;
  cursor_ = find_any<'\n'>(cursor_, end_);
  if (cursor_ != end_) skip_newline();
}

void Input::locate(SyntaxError& error, const char* at, std::uint32_t line) const {
  const Position place = source_position();
  const char* cursor = window_.data() + place.offset;
  const std::less<> before;
  if (line != place.line || before(at, window_.data()) || before(cursor, at)) at = cursor;
  const char* start = at;
  while (start != window_.data() && start[-1] != '\n') --start;
  error.line = place.line;
  error.column = static_cast<std::uint32_t>(utf8::count_characters(between(start, at)) + 1);
  error.source_line = between(start, find_any<'\n'>(at, end_of(window_)));
}

}  // namespace spry::syntax
