#include "shell/utilities/text/c_locale.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/support/locale.hpp"

namespace spry::utilities {
namespace {

bool orders_by_code(Locale locale) { return locale == Locale::c || locale == Locale::c_utf8; }

/// Whether the category's language keeps glibc's default order and cases for ASCII letters.
/// Estonian, say, has z before t; Czech has ch as one letter; in Turkish I is not the capital of i.
bool has_plain_alphabet(Host& host, Category category, const char* variable) {
  static constexpr std::string_view languages[] = {"de_", "en_", "fr_", "it_", "nl_", "pt_", "ru_"};
  const Locale locale = locale_of(host, category);
  if (locale != Locale::utf8) return orders_by_code(locale);
  for (const char* source : {"LC_ALL", variable, "LANG"}) {
    const char* value = host.environment(source);
    if (value == nullptr || *value == '\0') continue;
    const std::string_view name = value;
    // The Canadian locales have an order of their own.
    return name.substr(2, 3) != "_CA" && std::ranges::count(languages, name.substr(0, 3)) != 0;
  }
  return false;
}

bool is_valid_utf8(std::string_view text) {
  constexpr std::size_t block = 64;
  while (!text.empty()) {
    if (text.size() >= block && utf8::is_ascii(text.substr(0, block))) {
      text.remove_prefix(block);
      continue;
    }
    const utf8::Character character = utf8::decode(text);
    if (character.length == 1 && character.code > 0x7F) return false;
    text.remove_prefix(character.length);
  }
  return true;
}

}  // namespace

bool reads_as_c(Host& host, std::string_view text) {
  const Locale locale = locale_of(host, Category::ctype);
  return locale == Locale::c || (locale != Locale::other && utf8::is_ascii(text));
}

bool collates_as_c(Host& host, std::string_view text) {
  const Locale locale = locale_of(host, Category::collate);
  return locale == Locale::c || (locale == Locale::c_utf8 && utf8::is_ascii(text));
}

bool matches_as_c(Host& host, regex::LocaleUse use) {
  if (use == regex::LocaleUse::none) return true;
  if (!has_plain_alphabet(host, Category::ctype, "LC_CTYPE")) return false;
  return use == regex::LocaleUse::alphabet
             ? has_plain_alphabet(host, Category::collate, "LC_COLLATE")
             : orders_by_code(locale_of(host, Category::collate));
}

bool matches_as_c(Host& host, const regex::Traits& traits, std::string_view text) {
  if (reads_as_c(host, text)) return matches_as_c(host, traits.locale_use);
  if (traits.reads_characters || locale_of(host, Category::ctype) == Locale::other) return false;
  // The characters in question start with one of these bytes.
  if ((host.has(quirk::grep_dot_misses_characters) || host.has(quirk::sed_dot_misses_characters)) &&
      (text.find('\xED') != text.npos || text.find('\xF4') != text.npos)) {
    return false;
  }
  // Accented letters fall inside ranges, and some pairs collate as one, even in English.
  const bool is_collated = traits.locale_use != regex::LocaleUse::none;
  return (!is_collated || matches_as_c(host, regex::LocaleUse::collation)) && is_valid_utf8(text);
}

}  // namespace spry::utilities
