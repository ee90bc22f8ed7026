#include "shell/utilities/text/collator.hpp"

#include <algorithm>

#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/text/c_locale.hpp"

namespace spry::utilities {

Collator::Collator(Host& host) : host_(host) {
  if (locale_of(host, Category::collate) != Locale::utf8 || !host.model.has_system_glibc) return;
  const std::string_view name = only_language_locale(host);
  if (name.empty() || !matches_as_c(host, regex::LocaleUse::alphabet)) return;
  using pattern::LocaleFile;
  const char* path = host.environment("LOCPATH");
  const auto file =
      LocaleFile::find(LocaleFile::Category::collate, name, path == nullptr ? "" : path);
  if (file) collation_.emplace(*file);
}

bool Collator::knows(std::string_view text) const {
  if (!collation_) return collates_as_c(host_, text);
  // glibc's strcoll departs from its own tables for some of the other characters.
  return std::ranges::all_of(text, [](char byte) {
    return (byte >= ' ' && byte <= '~') || byte == '\t' || byte == '\n' || byte == '\0';
  });
}

}  // namespace spry::utilities
