#include "shell/utilities/running/find_format.hpp"

#include "base/text.hpp"
#include "shell/utilities/running/find_tests.hpp"

namespace spry::utilities::finding {
namespace {

constexpr std::string_view escape_letters = "abfnrtv\\0";
constexpr char escaped_bytes[] = "\a\b\f\n\r\t\v\\";

bool is_among(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

void append_octal(Buffer& text, mode_t number) {
  if (number >= 8) append_octal(text, number / 8);
  text.push_back(static_cast<char>('0' + number % 8));
}

void append_seconds(Buffer& text, const timespec& time) {
  constexpr std::int64_t leading_one = 1'000'000'000;
  text.append(concatenate(
      {Decimal(time.tv_sec), ".", Decimal(leading_one + time.tv_nsec).view().substr(1), "0"}));
}

void append_field(Buffer& text, char letter, const Entry& entry) {
  const std::size_t slash = entry.path.rfind('/');
  const std::string_view below_start = entry.path.substr(entry.start_size);
  switch (letter) {
    case 'p': return text.append(entry.path);
    case 'f': return text.append(name_of(entry));
    case 'h': return text.append(slash == entry.path.npos ? "." : entry.path.substr(0, slash));
    case 'H': return text.append(entry.path.substr(0, entry.start_size));
    case 'P': return text.append(below_start.substr(below_start.starts_with('/') ? 1 : 0));
    case 'd': return text.append(Decimal(entry.depth));
    case 'y': return text.push_back(type_letter(entry.type));
    case 's': return text.append(Decimal(entry.status.st_size));
    case 'n': return text.append(Decimal(static_cast<std::int64_t>(entry.status.st_nlink)));
    case 'U': return text.append(Decimal(entry.status.st_uid));
    case 'G': return text.append(Decimal(entry.status.st_gid));
    case 'm': return append_octal(text, entry.status.st_mode & 07777);
    case 'T': return append_seconds(text, entry.status.st_mtim);
    case 'l':
      if (entry.type == S_IFLNK) text.append(read_link(entry.folder, entry.name).value_or(""));
      return;
    default: return text.push_back('%');
  }
}

}  // namespace

std::optional<FormatNeeds> examine_format(std::string_view format) {
  FormatNeeds needs;
  for (std::size_t at = 0; (at = format.find_first_of("%\\")) != std::string_view::npos;) {
    if (at + 1 == format.size()) return std::nullopt;
    const bool is_escape = format[at] == '\\';
    const char letter = format[at + 1];
    format.remove_prefix(at + 2);
    if (!is_among(letter, is_escape ? escape_letters : "%pfhHPdysnUGmTl")) return std::nullopt;
    if (letter == '0' && !format.empty() && is_digit(format[0])) return std::nullopt;
    if (letter == 'T' && !format.starts_with('@')) return std::nullopt;
    needs.status |= !is_escape && is_among(letter, "snUGmTl");
    needs.split_path |= !is_escape && is_among(letter, "fh");
  }
  return needs;
}

void append_format(Buffer& text, std::string_view format, const Entry& entry) {
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] == '\\') {
      text.push_back(escaped_bytes[escape_letters.find(format[++at])]);
    } else if (format[at] == '%') {
      append_field(text, format[++at], entry);
      if (format[at] == 'T') ++at;
    } else {
      text.push_back(format[at]);
    }
  }
}

std::string_view name_of(const Entry& entry) {
  if (entry.depth > 0) return entry.name;
  const std::string_view path = entry.path.substr(0, entry.path.find_last_not_of('/') + 1);
  return path.empty() ? "/" : path.substr(path.rfind('/') + 1);
}

}  // namespace spry::utilities::finding
