#include "shell/utilities/support/locale.hpp"

#include <unistd.h>

#include <string_view>

namespace spry::utilities {
namespace {

// The first five are in the order of Category.
constexpr const char* category_variables[] = {
    "LC_CTYPE", "LC_COLLATE", "LC_NUMERIC", "LC_MESSAGES",  "LC_TIME",        "LC_MONETARY",
    "LC_PAPER", "LC_NAME",    "LC_ADDRESS", "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION"};

std::string_view value_of(Host& host, const char* variable) {
  const char* value = host.environment(variable);
  return value == nullptr ? "" : value;
}

std::string_view locale_name(Host& host, const char* category_variable) {
  std::string_view name = value_of(host, "LC_ALL");
  if (name.empty()) name = value_of(host, category_variable);
  return name.empty() ? value_of(host, "LANG") : name;
}

Locale classify(Host& host, std::string_view name) {
  if (name.empty() || name == "C" || name == "POSIX") return Locale::c;
  const std::size_t dot = name.find('.');
  if (dot == std::string_view::npos || name.starts_with('/')) return Locale::other;
  const std::string_view encoding = name.substr(dot + 1);
  if (encoding != "UTF-8" && encoding != "utf8" && encoding != "utf-8" && encoding != "UTF8") {
    return Locale::other;
  }
  if (!name.starts_with("C.")) return Locale::utf8;
  return value_of(host, "LOCPATH").empty() ? Locale::c_utf8 : Locale::utf8;
}

}  // namespace

Locale locale_of(Host& host, Category category) {
  return classify(host, locale_name(host, category_variables[static_cast<int>(category)]));
}

bool is_surely_c_utf8(Host& host) {
  if (locale_of(host, Category::ctype) != Locale::c_utf8) return false;
  for (const char* variable : category_variables) {
    const Locale locale = classify(host, locale_name(host, variable));
    if (locale != Locale::c && locale != Locale::c_utf8) return false;
  }
  return access("/usr/lib/locale/C.utf8/LC_CTYPE", R_OK) == 0;
}

std::string_view only_language_locale(Host& host) {
  std::string_view only;
  for (const char* variable : category_variables) {
    const std::string_view name = locale_name(host, variable);
    if (classify(host, name) == Locale::c) continue;
    if (!only.empty() && name != only) return {};
    only = name;
  }
  return only;
}

bool may_translate_messages(Host& host) {
  const std::string_view name = locale_name(host, "LC_MESSAGES");
  const Locale locale = classify(host, name);
  if (locale == Locale::c) return false;
  if (!value_of(host, "LANGUAGE").empty()) return true;
  return locale != Locale::c_utf8 && !name.starts_with("en_US");
}

}  // namespace spry::utilities
