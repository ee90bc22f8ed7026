#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace spry::interactive {

/// Turns a terminal's bytes into the keys that the editor binds. The sequence for an arrow, Home,
/// End or Delete becomes one key, since vi mode would take its first byte for Escape.
class KeyDecoder {
 public:
  /// The keys that stand for those sequences.
  enum : char {
    home = 'A' - '@',
    left = 'B' - '@',
    end = 'E' - '@',
    right = 'F' - '@',
    down = 'N' - '@',
    up = 'P' - '@',
    next_word = ']' - '@',
    previous_word = '^' - '@',
    erase = '_' - '@',
    paste = '\\' - '@',  // `take_paste` then has the text.
  };

  void add(char byte) { bytes_ += byte; }
  void put_back(std::string_view keys) { bytes_.insert(0, keys); }

  /// Empty if it needs another byte. An Escape with none waiting behind it is a key of its own.
  std::optional<char32_t> take(bool more_is_waiting);

  std::string take_paste() { return std::exchange(pasted_, {}); }

 private:
  /// 0 if it is unfinished.
  std::size_t sequence_length() const;
  std::optional<char32_t> end_paste();

  std::string bytes_;
  std::string pasted_;
};

}  // namespace spry::interactive
