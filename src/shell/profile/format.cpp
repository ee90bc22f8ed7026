#include "shell/profile/format.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace spry::profile {
namespace {

bool is_plain_ascii(char byte) { return byte >= ' ' && byte <= '~'; }

bool needs_quotes(std::string_view word) {
  return word.empty() || !std::ranges::all_of(word, [](char byte) {
           return is_name_byte(byte) ||
                  std::string_view("%+,-./:=@").find(byte) != std::string_view::npos;
         });
}

/// Appends the first character of `text`, and returns its length.
std::size_t append_character(Buffer& output, std::string_view text) {
  constexpr char32_t first_after_controls = 0xA0;
  const utf8::Character character = utf8::decode(text);
  if (character.length > 1 && character.code >= first_after_controls) {
    output.append(text.substr(0, character.length));
    return character.length;
  }
  constexpr char digits[] = "0123456789abcdef";
  const auto byte = static_cast<unsigned char>(text[0]);
  const char escape[] = {'\\', 'x', digits[byte / 16], digits[byte % 16]};
  output.append({escape, sizeof escape});
  return 1;
}

}  // namespace

void append_printable(Buffer& output, std::string_view text, std::size_t most) {
  for (std::size_t done = 0; done < text.size();) {
    if (done >= most) return output.append("...");
    const std::string_view rest = text.substr(done, most - done);
    const auto plain =
        static_cast<std::size_t>(std::ranges::find_if_not(rest, is_plain_ascii) - rest.begin());
    output.append(rest.substr(0, plain));
    done += plain > 0 ? plain : append_character(output, text.substr(done));
  }
}

void append_command(Buffer& output, std::span<const std::string_view> words, std::size_t most) {
  const std::size_t start = output.size();
  for (const std::string_view word : words) {
    if (output.size() > start) output.push_back(' ');
    const std::size_t used = output.size() - start;
    if (used >= most) return output.append("...");
    const std::string_view shown = word.substr(0, most - used + 1);
    if (needs_quotes(shown)) {
      append_printable(output, shell_quoted(shown), most - used);
    } else {
      append_printable(output, shown, most - used);
    }
    if (output.size() - start > most) return;
  }
}

std::string milliseconds(std::int64_t nanoseconds) {
  const std::int64_t microseconds = nanoseconds / 1000;
  const Decimal fraction(1000 + microseconds % 1000);
  return concatenate({Decimal(microseconds / 1000), ".", fraction.view().substr(1)});
}

std::string counted(std::int64_t count, std::string_view noun) {
  return concatenate({Decimal(count), " ", noun, count == 1 ? "" : "s"});
}

}  // namespace spry::profile
