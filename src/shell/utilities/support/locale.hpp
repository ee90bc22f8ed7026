#pragma once

#include <string_view>

#include "shell/utilities/host.hpp"

namespace spry::utilities {

enum class Category { ctype, collate, numeric, messages, time };

/// What the environment asks for. If the locale of any category is not installed, the real program
/// runs wholly in C. So a result must be right both in the locale named and in C.
enum class Locale {
  c,
  c_utf8,  // Collates, and writes numbers and messages, as C does.
  utf8,    // Such as en_US.UTF-8.
  other,
};

Locale locale_of(Host& host, Category category);

/// Whether the real program is sure to read characters as C.UTF-8, and not to fall back to C.
/// It costs a system call, so ask only about text that is not ASCII.
bool is_surely_c_utf8(Host& host);

/// The name of the one locale other than C that the categories ask for. Empty if there is none, or
/// several.
std::string_view only_language_locale(Host& host);

/// Whether the real program might word its messages in a language other than English.
bool may_translate_messages(Host& host);

}  // namespace spry::utilities
