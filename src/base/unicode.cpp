#include "base/unicode.hpp"

#include <clocale>
#include <cwctype>

namespace spry::unicode {
namespace {

/// musl knows Unicode in any locale, but glibc only in a UTF-8 one. Null if there is none.
locale_t utf8_locale() {
  static const locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  return locale;
}

}  // namespace

bool is_in_class(char32_t code, const char* name) {
  const locale_t locale = utf8_locale();
  return locale != nullptr && iswctype_l(code, wctype_l(name, locale), locale) != 0;
}

char32_t to_lower(char32_t code) {
  if (code < 0x80) return code >= 'A' && code <= 'Z' ? code + ('a' - 'A') : code;
  return utf8_locale() != nullptr ? towlower_l(code, utf8_locale()) : code;
}

char32_t to_upper(char32_t code) {
  if (code < 0x80) return code >= 'a' && code <= 'z' ? code - ('a' - 'A') : code;
  if (code == U'\u00DF') return code;  // musl gives it a capital, and glibc does not.
  return utf8_locale() != nullptr ? towupper_l(code, utf8_locale()) : code;
}

}  // namespace spry::unicode
