#include <array>
#include <cstdint>

#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/filter.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption base64_options[] = {{"decode", 'd'}, {"wrap", 'w'}};
constexpr std::size_t largest_coded = std::size_t{32} << 10;
constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// For each byte, its digit's value plus one, or 0.
constexpr auto base64_values = []() consteval {
  std::array<std::uint8_t, 256> values = {};
  for (std::uint8_t value = 0; const char digit : base64_digits) {
    values[static_cast<unsigned char>(digit)] = ++value;
  }
  return values;
}
();

/// A `width` of 0 makes one line, which is not ended.
void encode_base64(Buffer& output, std::string_view bytes, std::size_t width) {
  std::size_t column = 0;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    unsigned bits = 0;
    for (const char byte : group) bits = bits << 8 | static_cast<unsigned char>(byte);
    bits <<= 8 * (3 - group.size());
    for (std::size_t i = 0; i < 4; ++i) {
      output.push_back(i <= group.size() ? base64_digits[bits >> (18 - 6 * i) & 63] : '=');
      if (++column != width) continue;
      output.push_back('\n');
      column = 0;
    }
  }
  if (width != 0 && column != 0) output.push_back('\n');
}

/// False unless `text` is just what encoding would give, with newlines anywhere before the padding.
bool decode_base64(Buffer& output, std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  const std::size_t end = text.find_last_not_of('=') + 1;
  unsigned bits = 0;
  std::size_t count = 0;
  for (const char byte : text.substr(0, end)) {
    if (byte == '\n') continue;
    const unsigned value = base64_values[static_cast<unsigned char>(byte)];
    if (value == 0) return false;
    bits = bits << 6 | (value - 1);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    output.push_back(static_cast<char>(bits >> count));
    bits &= (1U << count) - 1;
  }
  return bits == 0 && count < 6 && count == 2 * (text.size() - end);
}

}  // namespace

Outcome run_base64(Host& host, Arguments arguments) {
  Options options(host, arguments, "dw:", base64_options);
  bool decodes = false;
  std::optional<std::size_t> width = 76;
  while (const char option = options.next()) {
    if (option == 'w') width = parse_count(options.value());
    if (option == Options::unknown || !width) return unknown_option;
    decodes |= option == 'd';
  }
  if (options.operands().size() > 1) return unsupported_operands;
  Filter filter(host, arguments);
  if (const char* reason = filter.load(options.operands(), largest_coded)) {
    return filter.fail_to_load(reason);
  }
  Buffer output;
  if (!decodes) {
    encode_base64(output, filter.only_text(), *width);
  } else if (!decode_base64(output, filter.only_text())) {
    return decline("irregular input");
  }
  return filter.finish(output.view());
}

}  // namespace spry::utilities
