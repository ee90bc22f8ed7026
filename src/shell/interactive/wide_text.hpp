#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Text as libedit holds it. Bytes that are not UTF-8 survive the trip there and back.
namespace spry::interactive {

/// Ends in a NUL.
using WideText = std::vector<wchar_t>;

WideText widen(std::string_view text);
std::string narrow(const wchar_t* begin, const wchar_t* end);

/// How many bytes at the end of `text` begin a character and do not finish it.
std::size_t unfinished_length(std::string_view text);

/// Stands on both sides of a part of a prompt that takes no room on the screen.
constexpr char invisible_mark = '\1';

/// Marks the terminal's escape sequences in a one-line prompt.
std::string mark_invisible(std::string_view prompt);

}  // namespace spry::interactive
