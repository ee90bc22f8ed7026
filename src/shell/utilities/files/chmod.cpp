#include <fcntl.h>

#include <cerrno>
#include <optional>

#include "base/text.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/progress.hpp"
#include "shell/utilities/list.hpp"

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

/// The mode that `text` gives to a file. Empty for what only the real program knows.
std::optional<mode_t> new_mode(std::string_view text, const struct stat& status, mode_t umask) {
  if (text.empty()) return std::nullopt;
  if (is_digit(text[0])) return parse_octal(text);
  mode_t mode = status.st_mode & permission_bits;
  while (apply_clause(text, S_ISDIR(status.st_mode), umask, mode)) {
    if (text.empty()) return mode;
    text.remove_prefix(1);
  }
  return std::nullopt;
}

struct Change {
  std::string_view text;
  mode_t umask;
  bool looks_like_option;

  bool is_plain_for(const struct stat& status) const {
    const std::optional<mode_t> mode = new_mode(text, status, umask);
    if (!mode || (status.st_mode & special_bits) != 0) return false;
    // After "chmod -w", the real one complains of bits that the umask protected.
    return !looks_like_option || (*mode & ~new_mode(text, status, 0).value_or(0)) == 0;
  }

  void apply(Progress& progress, std::string_view path) const {
    // An earlier operand may have been the same file, or a folder above it.
    const int directory = progress.host().directory();
    struct stat status;
    if (fstatat(directory, path.data(), &status, 0) != 0) {
      return progress.fail("cannot access", path, errno);
    }
    const mode_t mode = new_mode(text, status, umask).value_or(status.st_mode);
    if (fchmodat(directory, path.data(), mode, 0) != 0) {
      return progress.fail("changing permissions of", path, errno);
    }
    progress.note_change();
  }
};

}  // namespace

Outcome run_chmod(Host& host, Arguments arguments) {
  const bool has_separator = arguments.size() > 1 && arguments[1] == "--";
  const Arguments words = arguments.subspan(has_separator ? 2 : 1);
  if (words.size() < 2) return unsupported_operands;
  const Change change = {words[0], host.umask(), !has_separator && words[0].starts_with('-')};
  if (change.looks_like_option &&
      (change.text.size() < 2 ||
       change.text.find_first_not_of("rwx", 1) != std::string_view::npos)) {
    return unknown_option;
  }
  const Arguments paths = words.subspan(1);
  Surveyor surveyor(host);
  for (const std::string_view path : paths) {
    if (!has_separator && path.starts_with('-')) return unknown_option;
    const Operand operand = surveyor.follow(path);
    if (!operand.is_present() || path.ends_with("//")) return doubtful_operand;
    if (!change.is_plain_for(operand.status)) return decline("unusual mode");
  }
  Progress progress(host, arguments);
  for (const std::string_view path : paths) {
    change.apply(progress, path);
    if (progress.has_declined()) break;
  }
  return progress.outcome();
}

}  // namespace spry::utilities
