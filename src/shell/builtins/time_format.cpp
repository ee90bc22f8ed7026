#include "shell/builtins/time_format.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/restore.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace spry::builtins {
namespace {

bool is_one_of(char byte, std::string_view set) { return set.find(byte) != std::string_view::npos; }

void change_case(std::string& text, char32_t (*convert)(char32_t)) {
  for (char& byte : text) {
    if (is_letter(byte)) byte = static_cast<char>(convert(static_cast<char32_t>(byte)));
  }
}

/// One conversion. musl knows only some of GNU's letters and flags, so it is given none of them.
std::string convert_time(char letter, std::string_view flags, std::size_t width,
                         const std::tm& parts) {
  const char plain[] = {'%',
                        letter == 'k'   ? 'H'
                        : letter == 'l' ? 'I'
                        : letter == 'P' ? 'p'
                                        : letter,
                        '\0'};
  char room[64];
  std::string text(room, std::strftime(room, sizeof room, plain, &parts));
  const bool swaps_case = is_one_of('#', flags);
  if (is_one_of('^', flags) || (swaps_case && is_one_of(letter, "aAbBh"))) {
    change_case(text, unicode::to_upper);
  }
  if (letter == 'P' || (swaps_case && is_one_of(letter, "pZ")))
    change_case(text, unicode::to_lower);

  const std::size_t last_flag = flags.find_last_of("-_0");
  const char padding = last_flag != std::string_view::npos ? flags[last_flag] : '\0';
  const bool is_number = is_one_of(letter, "CdegGHIjklmMsSuUVwWyY");
  if (is_number) {
    if (padding != '-') width = std::max(width, text.size());
    text.erase(0, std::min(text.find_first_not_of("0 "), text.size() - 1));
  }
  const bool has_zeros =
      padding == '0' || (padding == '\0' && is_number && !is_one_of(letter, "ekls"));
  if (text.size() < width) text.insert(0, width - text.size(), has_zeros ? '0' : ' ');
  return text;
}

/// glibc reads a zone such as EST5EDT from its file, or else gives it the rules of the USA. musl
/// would give it none.
std::string zone_entry(std::string_view zone) {
  const bool lacks_rules = zone.find_first_of(",/:") == std::string_view::npos &&
                           zone.find_first_of("0123456789") != std::string_view::npos &&
                           is_letter(zone.back());
  if (!lacks_rules) return concatenate({"TZ=", zone});
  const std::string file = concatenate({"/usr/share/zoneinfo/", zone});
  return access(file.c_str(), R_OK) == 0 ? "TZ=:" + file
                                         : concatenate({"TZ=", zone, ",M3.2.0,M11.1.0"});
}

}  // namespace

std::string format_time(state::Variables& variables, std::string_view format, std::time_t time) {
  constexpr std::int64_t widest = 4096;
  const char* zone = variables.exported_text("TZ");
  std::string entry = zone_entry(zone != nullptr ? zone : "");
  char* entries[] = {zone != nullptr ? entry.data() : nullptr, nullptr};
  const Restore environment(environ, entries);
  tzset();
  std::tm parts{};
  if (localtime_r(&time, &parts) == nullptr) localtime_r(&(time = 0), &parts);

  std::string text;
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%') {
      text += format[at];
      continue;
    }
    const std::size_t start = at;
    const auto take_all = [&](std::string_view set) {
      const std::size_t first = at;
      at = std::min(format.find_first_not_of(set, at), format.size());
      return format.substr(first, at - first);
    };
    ++at;
    const std::string_view flags = take_all("-_0^#");
    const auto width = std::min(parse_decimal(take_all("0123456789")).value_or(0), widest);
    take_all("EO");
    if (at < format.size() && is_one_of(format[at], "aAbBcCdDeFgGhHIjklmMnpPrRsStTuUVwWxXyYzZ%")) {
      text += convert_time(format[at], flags, static_cast<std::size_t>(width), parts);
    } else {
      text += format.substr(start, at + 1 - start);
    }
  }
  return text;
}

}  // namespace spry::builtins
