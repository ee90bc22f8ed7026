#include "shell/utilities/identity/forms.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/options.hpp"

namespace spry::utilities {
namespace {

constexpr std::string_view option_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

// In the order of their bits.
constexpr std::string_view form_names[] = {
    "-DIGIT",
    "long options",
    "several operands",
    "empty or unusual arguments",
    "paths with . or .. or a spare slash",
    "input from a file",
    "input from a pipe",
    "output that leaves the shell",
    "locales other than C",
    "POSIXLY_CORRECT",
    "every call",
};

Forms forms_of_option(std::string_view word) {
  if (word[1] == '-') return form::long_option;
  Forms forms = 0;
  for (const char byte : word) {
    if (is_letter(byte)) forms |= Forms{1} << option_letters.find(byte);
  }
  return is_digit(word[1]) ? forms | form::digit_option : forms;
}

bool is_unusual(std::string_view word) {
  return word.empty() || std::ranges::any_of(word, [](char byte) {
           return byte < ' ' || byte > '~' || byte == '\\';
         });
}

bool is_indirect(std::string_view path) {
  const std::string between_slashes = concatenate({path.starts_with('/') ? "" : "/", path, "/"});
  return std::ranges::any_of(
      std::initializer_list<const char*>{"//", "/./", "/../"},
      [&](const char* part) { return between_slashes.find(part) != std::string::npos; });
}

}  // namespace

Forms forms_of(Host& host, Arguments arguments) {
  Forms forms = form::any_call;
  int operands = 0;
  for (const std::string_view word : arguments.subspan(1)) {
    if (is_unusual(word)) forms |= form::unusual_argument;
    if (word.size() > 1 && word[0] == '-') {
      forms |= forms_of_option(word);
      continue;
    }
    if (++operands > 1) forms |= form::several_operands;
    if (is_indirect(word)) forms |= form::indirect_path;
  }
  if (host.endpoint(1).kind != Endpoint::Kind::memory) forms |= form::output_leaves_shell;
  for (const Category category :
       {Category::ctype, Category::collate, Category::numeric, Category::messages}) {
    if (locale_of(host, category) != Locale::c) forms |= form::locale;
  }
  return is_posixly_correct(host) ? forms | form::posixly_correct : forms;
}

std::string describe(Forms forms) {
  std::string text;
  for (std::size_t bit = 0; bit < option_letters.size() + std::size(form_names); ++bit) {
    if ((forms >> bit & 1) == 0) continue;
    if (!text.empty()) text += ", ";
    if (bit < option_letters.size()) {
      text += {'-', option_letters[bit]};
    } else {
      text += form_names[bit - option_letters.size()];
    }
  }
  return text;
}

}  // namespace spry::utilities
