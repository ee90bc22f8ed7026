#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "shell/interactive/wide_text.hpp"

namespace spry::interactive {

/// libedit gives each character a cell of its own, and loses track of one that has no width. So it
/// is given one stand-in for a letter and its combining marks, and moves over and deletes them
/// together. Use this in a UTF-8 locale.
class Clusters {
 public:
  static bool is_mark(wchar_t code);

  /// As the plain `widen` and `narrow`. Any text survives the trip there and back.
  WideText widen(std::string_view text);
  std::string narrow(const wchar_t* begin, const wchar_t* end) const;

  /// What libedit is given for a character with no marks.
  static wchar_t alone(wchar_t code);

 private:
  /// 0 if there are none left.
  wchar_t stand_in_for(std::wstring_view cluster);

  std::map<std::string, wchar_t> stand_ins_;
  std::vector<const std::string*> texts_[2];  // Of the narrow stand-ins, and of the wide.
};

}  // namespace spry::interactive
