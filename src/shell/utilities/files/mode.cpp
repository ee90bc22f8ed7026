#include "shell/utilities/files/mode.hpp"

#include <sys/stat.h>

#include "base/text.hpp"
#include "shell/utilities/files/operand.hpp"

namespace spry::utilities {
namespace {

constexpr mode_t execute_bits = 0111;

std::optional<mode_t> parse_octal(std::string_view text) {
  if (text.size() > 4) return std::nullopt;
  mode_t mode = 0;
  for (const char digit : text) {
    if (digit < '0' || digit > '7') return std::nullopt;
    mode = mode * 8 + static_cast<mode_t>(digit - '0');
  }
  return mode;
}

/// Takes the leading `letters` from `text`, and returns the union of their `bits`.
mode_t take_bits(std::string_view& text, std::string_view letters, const mode_t (&bits)[4]) {
  mode_t all = 0;
  while (!text.empty() && letters.find(text[0]) != std::string_view::npos) {
    all |= bits[letters.find(text[0])];
    text.remove_prefix(1);
  }
  return all;
}

/// Takes one clause, such as "ug+x-w", from `text` and applies it to `mode`.
bool apply_clause(std::string_view& text, bool is_directory, mode_t umask, mode_t& mode) {
  const mode_t who = take_bits(text, "ugoa", {S_IRWXU, S_IRWXG, S_IRWXO, permission_bits});
  do {
    if (text.find_first_of("+-=") != 0) return false;
    const char operation = text[0];
    text.remove_prefix(1);
    const mode_t searchable = is_directory || (mode & execute_bits) != 0 ? execute_bits : 0;
    const mode_t bits =
        take_bits(text, "rwxX", {0444, 0222, execute_bits, searchable}) & (who != 0 ? who : ~umask);
    if (operation == '=') mode &= who != 0 ? ~who : 0;
    mode = operation == '-' ? mode & ~bits : mode | bits;
  } while (!text.empty() && text[0] != ',');
  return true;
}

}  // namespace

std::optional<mode_t> new_mode(std::string_view text, mode_t old, mode_t umask) {
  if (text.empty()) return std::nullopt;
  if (is_digit(text[0])) return parse_octal(text);
  mode_t mode = old & permission_bits;
  while (apply_clause(text, S_ISDIR(old), umask, mode)) {
    if (text.empty()) return mode;
    text.remove_prefix(1);
  }
  return std::nullopt;
}

std::optional<mode_t> absolute_mode(std::string_view text, mode_t type, mode_t umask) {
  const std::optional<mode_t> mode = new_mode(text, type, 0);
  return mode == new_mode(text, type | permission_bits, umask) ? mode : std::nullopt;
}

std::string mode_letters(mode_t mode) {
  constexpr int type_shift = 12;
  std::string text(1, "?pc?d?b?-?l?s???"[(mode & S_IFMT) >> type_shift]);
  for (unsigned who = 0; who < 3; ++who) {
    const mode_t bits = mode >> (6 - 3 * who);
    const bool is_special = (mode & (S_ISUID >> who)) != 0;
    text += (bits & S_IROTH) != 0 ? 'r' : '-';
    text += (bits & S_IWOTH) != 0 ? 'w' : '-';
    text += (!is_special ? "-x" : who < 2 ? "Ss" : "Tt")[bits & S_IXOTH];
  }
  return text;
}

}  // namespace spry::utilities
