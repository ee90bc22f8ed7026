#include "shell/utilities/awk/context.hpp"

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "shell/utilities/awk/ambiguity.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/text/c_locale.hpp"
#include "shell/utilities/text/lines.hpp"

namespace spry::utilities::awk {
namespace {

/// mawk writes and reads the locale's decimal point.
bool has_decimal_point(Host& host) {
  const Locale locale = locale_of(host, Category::numeric);
  if (locale == Locale::c || locale == Locale::c_utf8) return true;
  for (const char* variable : {"LC_ALL", "LC_NUMERIC", "LANG"}) {
    const char* name = host.environment(variable);
    if (name == nullptr || *name == '\0') continue;
    return std::strlen(name) >= 5 &&
           find_text(" en_AU en_CA en_GB en_IE en_IN en_NZ en_US ja_JP ko_KR zh_CN zh_TW",
                     {name, 5}) != std::string_view::npos;
  }
  return false;
}

}  // namespace

Context::Context(Host& shell, Dialect language) : host(shell), dialect(language) {
  const Locale locale = locale_of(host, Category::ctype);
  if (locale == Locale::other || (!is_gawk() && !has_decimal_point(host))) refuse(unknown_locale);
  reads_characters_ = is_gawk() && locale != Locale::c;
}

void Context::foresee(std::int64_t then, double times) const {
  constexpr double worthwhile = 0.75 * budget;  // The rest allows for a wrong guess.
  if (static_cast<double>(then - steps_left()) * times > worthwhile) refuse(long_work);
}

std::string_view Context::keep(std::string_view text) {
  if (text.empty()) return "";
  char* copy = allocate<char>(text.size());
  move_bytes(copy, text.data(), text.size());
  return {copy, text.size()};
}

std::string_view Context::join(std::span<const std::string_view> parts) {
  constexpr std::size_t shortest_growing = 96;
  const std::string_view first = parts.front();
  std::size_t added = 0;
  for (const std::string_view part : parts.subspan(1)) added += part.size();
  if (added == 0) return first;
  const std::size_t size = first.size() + added;
  char* to = nullptr;
  if (first.size() >= shortest_growing) {
    for (Room& room : rooms_) {
      if (room.next != first.data() + first.size() || room.size < added) continue;
      spend_on_bytes(added);
      to = std::exchange(room, {room.next + added, room.size - added}).next;
      break;
    }
  }
  if (to == nullptr) {
    const std::size_t spare = first.size() >= shortest_growing ? size : 0;
    to = allocate<char>(size + spare);
    if (spare != 0) rooms_[rooms_made_++ % remembered] = {to + size, spare};
    move_bytes(to, first.data(), first.size());
    to += first.size();
  }
  const char* start = to - first.size();
  for (const std::string_view part : parts.subspan(1)) {
    move_bytes(to, part.data(), part.size());
    to += part.size();
  }
  return {start, size};
}

void Context::admit(std::string_view text) {
  if (has_nul(text)) refuse("NUL in input");
  if (!reads_characters_ || utf8::is_ascii(text)) return;
  if (!matches_as_c(host, regex::Traits(), text)) refuse(unknown_locale);
  has_wide_text_ = true;
}

void Context::check_ascii(std::string_view text) {
  spend_on_scan(text.size());
  if (!utf8::is_ascii(text)) refuse(unknown_locale);
}

void Context::require_plain_alphabet() {
  if (std::exchange(has_plain_alphabet_, true)) return;
  if (!matches_as_c(host, regex::LocaleUse::alphabet)) refuse(unknown_locale);
}

Ref<Pattern> Context::pattern(std::string_view source) {
  constexpr std::size_t steps_to_compile_a_byte = 40;
  for (const RecentPattern& recent : patterns_) {
    if (recent.compiled && same_text(recent.source, source)) return recent.compiled;
  }
  spend(steps_to_compile_a_byte * (source.size() + 1));
  RecentPattern& recent = patterns_[patterns_made_++ % remembered];
  recent = {source, compile_pattern(source, dialect)};
  return recent.compiled;
}

bool Context::search(const Pattern& pattern, std::string_view text, regex::Need need,
                     std::size_t from) {
  if (has_wide_text_ && pattern.regex->traits.reads_characters) {
    if (!pattern.is_ascii) refuse(unknown_locale);
    check_ascii(text);
  }
  const regex::Verdict verdict = matcher_.search(*pattern.regex, text, need, from);
  if (verdict == regex::Verdict::unknown) refuse(steps_left() < 0 ? long_work : disputed);
  if (verdict == regex::Verdict::no_match) return false;
  if (need == regex::Need::existence || is_gawk()) return true;
  if (!pattern.may_stop_mawk_early)
    pattern.may_stop_mawk_early = may_stop_mawk_early(*pattern.regex);
  if (*pattern.may_stop_mawk_early) refuse("ambiguous regular expression");
  return true;
}

}  // namespace spry::utilities::awk
