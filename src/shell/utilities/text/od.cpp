#include <bit>
#include <cstdint>

#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/c_locale.hpp"
#include "shell/utilities/text/filter.hpp"

namespace spry::utilities {
namespace {

constexpr std::size_t largest_dumped = std::size_t{64} << 10;
constexpr std::size_t bytes_per_row = 16;

struct DumpRequest {
  std::string_view type;  // "c", or one of d, o, u and x with a size.
  char radix = 'o';
  std::optional<std::size_t> most_bytes;
  bool shows_repeats = false;
};

std::string_view type_for(char option, std::string_view value) {
  switch (option) {
    case 'b': return "o1";
    case 'c': return "c";
    case 'd': return "u2";
    case 'o': return "o2";
    case 'x': return "x2";
    case 't': break;
    default: return {};
  }
  const bool is_number =
      value.size() == 2 && value.find_first_of("doux") == 0 && value.find_first_of("1248C") == 1;
  return is_number || value == "c" ? value : "";
}

const char* read_dump_options(Options& options, DumpRequest& request) {
  while (const char option = options.next()) {
    const std::string_view value = options.value();
    if (option == 'A') {
      if (value.size() != 1 || value.find_first_of("dnox") != 0) return would_fail.declined;
      request.radix = value[0];
    } else if (option == 'N') {
      request.most_bytes = parse_count(value);
      if (!request.most_bytes || value[0] == '0') return "unusual count";
    } else if (option == 'v') {
      request.shows_repeats = true;
    } else {
      if (!request.type.empty()) return "several types";
      request.type = type_for(option, value);
      if (request.type.empty()) return unknown_option.declined;
    }
  }
  if (request.type.empty()) request.type = "o2";
  return nullptr;
}

unsigned base_of(char letter) { return letter == 'o' ? 8 : letter == 'x' ? 16 : 10; }

std::size_t digits_in(std::uint64_t number, unsigned base) {
  std::size_t count = 1;
  while ((number /= base) != 0) ++count;
  return count;
}

void append_in_base(Buffer& output, std::uint64_t number, unsigned base, std::size_t width) {
  const std::size_t size = std::max(width, digits_in(number, base));
  char* const room = output.reserve(size);
  for (std::size_t i = size; i-- > 0; number /= base) room[i] = "0123456789abcdef"[number % base];
  output.commit(size);
}

void dump_character(Buffer& output, char byte) {
  const std::size_t escape = std::string_view("\0\a\b\f\n\r\t\v", 8).find(byte);
  if (escape != std::string_view::npos) {
    output.append("  \\");
    output.push_back("0abfnrtv"[escape]);
  } else if (byte >= ' ' && byte <= '~') {
    output.append("   ");
    output.push_back(byte);
  } else {
    output.push_back(' ');
    append_in_base(output, static_cast<unsigned char>(byte), 8, 3);
  }
}

/// `bytes` may be fewer than `size`, at the end of the input.
void dump_number(Buffer& output, std::string_view bytes, char kind, std::size_t size) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t number = 0;
  std::memcpy(&number, bytes.data(), bytes.size());
  const std::uint64_t largest = UINT64_MAX >> (64 - 8 * size);
  const unsigned base = base_of(kind);
  const std::size_t width = kind == 'd' ? digits_in(largest / 2, 10) + 1 : digits_in(largest, base);
  output.push_back(' ');
  if (base != 10) return append_in_base(output, number, base, width);
  const bool is_negative = kind == 'd' && number > largest / 2;
  if (is_negative) number = largest - number + 1;
  for (std::size_t used = digits_in(number, 10) + (is_negative ? 1 : 0); used < width; ++used) {
    output.push_back(' ');
  }
  if (is_negative) output.push_back('-');
  append_in_base(output, number, 10, 0);
}

void dump_row(Buffer& output, std::string_view row, std::string_view type) {
  const auto size = static_cast<std::size_t>(type == "c" || type[1] == 'C' ? 1 : type[1] - '0');
  for (std::size_t at = 0; at < row.size(); at += size) {
    if (type == "c") {
      dump_character(output, row[at]);
    } else {
      dump_number(output, row.substr(at, size), type[0], size);
    }
  }
  output.push_back('\n');
}

Buffer dump(const DumpRequest& request, std::string_view bytes) {
  Buffer output;
  const auto append_offset = [&](std::size_t offset) {
    if (request.radix == 'n') return;
    append_in_base(output, offset, base_of(request.radix), request.radix == 'x' ? 6 : 7);
  };
  std::string_view previous;
  bool was_repeat = false;
  for (std::size_t at = 0; at < bytes.size(); at += bytes_per_row) {
    const std::string_view row = bytes.substr(at, bytes_per_row);
    const bool is_repeat = std::exchange(previous, row) == row && !request.shows_repeats;
    if (!std::exchange(was_repeat, is_repeat) && is_repeat) output.append("*\n");
    if (is_repeat) continue;
    append_offset(at);
    dump_row(output, row, request.type);
  }
  append_offset(bytes.size());
  if (request.radix != 'n') output.push_back('\n');
  return output;
}

}  // namespace

Outcome run_od(Host& host, Arguments arguments) {
  Options options(host, arguments, "A:bcdN:ot:vx");
  DumpRequest request;
  if (const char* reason = read_dump_options(options, request)) return decline(reason);
  const Arguments operands = options.operands();
  if (operands.size() > 1) return unsupported_operands;
  if (!operands.empty() && operands[0].starts_with('+')) return decline("obsolete form");
  Filter filter(host, arguments);
  if (const char* reason = filter.load(operands, largest_dumped)) return decline(reason);
  const std::string_view bytes =
      filter.only_text().substr(0, request.most_bytes.value_or(SIZE_MAX));
  if (request.type == "c" && !reads_as_c(host, bytes)) return decline("locale");
  filter.stop_reading(filter.inputs()[0], bytes.size());
  return filter.finish(dump(request, bytes).view());
}

}  // namespace spry::utilities
