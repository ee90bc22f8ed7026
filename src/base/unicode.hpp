#pragma once

/// What the C library knows of characters beyond ASCII, whatever the process's locale is.
namespace spry::unicode {

/// `name` is that of a character class, such as "alpha".
bool is_in_class(char32_t code, const char* name);

char32_t to_lower(char32_t code);
char32_t to_upper(char32_t code);

}  // namespace spry::unicode
