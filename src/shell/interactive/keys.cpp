#include "shell/interactive/keys.hpp"

#include <string_view>

#include "base/utf8.hpp"
#include "shell/interactive/wide_text.hpp"

namespace spry::interactive {
namespace {

constexpr char escape = '\033';
constexpr std::string_view paste_start = "\033[200~";
constexpr std::string_view paste_end = "\033[201~";

/// `name` is what follows the sequence's first two bytes. Empty for a key that has no use.
std::string keys_for(std::string_view name) {
  if (name == "1;5C" || name == "1;3C") return {KeyDecoder::next_word};
  if (name == "1;5D" || name == "1;3D") return {KeyDecoder::previous_word};
  if (name == "A") return {KeyDecoder::up};
  if (name == "B") return {KeyDecoder::down};
  if (name == "C") return {KeyDecoder::right};
  if (name == "D") return {KeyDecoder::left};
  if (name == "H" || name == "1~" || name == "7~") return {KeyDecoder::home};
  if (name == "F" || name == "4~" || name == "8~") return {KeyDecoder::end};
  if (name == "3~") return {KeyDecoder::erase};
  return {};
}

}  // namespace

std::size_t KeyDecoder::sequence_length() const {
  for (std::size_t i = 2; i < bytes_.size(); ++i) {
    if (bytes_[i] < ' ' || bytes_[i] >= '@') return i + 1;
  }
  return 0;
}

std::optional<char32_t> KeyDecoder::end_paste() {
  if (!bytes_.ends_with(paste_end)) return std::nullopt;
  pasted_ =
      bytes_.substr(paste_start.size(), bytes_.size() - paste_start.size() - paste_end.size());
  std::erase(pasted_, '\0');
  bytes_.clear();
  return paste;
}

std::optional<char32_t> KeyDecoder::take(bool more_is_waiting) {
  if (bytes_.starts_with(paste_start)) return end_paste();
  if (bytes_.starts_with("\033[") || bytes_.starts_with("\033O")) {
    const std::size_t length = sequence_length();
    if (length == 0) return std::nullopt;
    bytes_.replace(0, length, keys_for(std::string_view(bytes_).substr(2, length - 2)));
  }
  if (unfinished_length(bytes_) == bytes_.size()) return std::nullopt;
  if (bytes_.size() == 1 && bytes_[0] == escape && more_is_waiting) return std::nullopt;
  const utf8::Character character = utf8::decode(bytes_);
  bytes_.erase(0, character.length);
  return character.code;
}

}  // namespace spry::interactive
