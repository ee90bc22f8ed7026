#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/buffer.hpp"

/// What the writer and the reader of a profile share. docs/profiler.md describes the format.
namespace spry::profile {

constexpr std::string_view magic = "#spry-profile\t";
constexpr std::int64_t format_version = 1;

// The reasons for a program's process that the report acts on.
constexpr std::string_view no_own_version = "no in-process version";
constexpr std::string_view other_shell = "it runs under another shell";

/// Appends `text` with control characters and invalid UTF-8 as \xHH, so that it stays on its line
/// and cannot command a terminal. Beyond `most` bytes it ends in "...".
void append_printable(Buffer& output, std::string_view text, std::size_t most = SIZE_MAX);

/// Appends the words, printable, and in quotes where they would not read as one word each.
void append_command(Buffer& output, std::span<const std::string_view> words, std::size_t most);

/// "1.250" for 1,250,000.
std::string milliseconds(std::int64_t nanoseconds);

/// "1 fork", "2 forks".
std::string counted(std::int64_t count, std::string_view noun);

}  // namespace spry::profile
