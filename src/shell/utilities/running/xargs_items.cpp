#include "shell/utilities/running/xargs_items.hpp"

#include "base/text.hpp"

namespace spry::utilities::xargs {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_separating_blank(char byte) { return byte == ' ' || byte == '\t'; }

/// Takes one byte, or one escape or quotation, from `input`. False if that is cut short.
bool take_piece(std::string_view& input, std::string& text) {
  const char first = input[0];
  std::size_t size = 1;
  if (first == '\\') {
    if (input.size() < 2) return false;
    text += input[size++];
  } else if (first == '\'' || first == '"') {
    const std::size_t end = input.find(first, 1);
    if (end == nowhere || input.substr(0, end).find('\n') != nowhere) return false;
    text += input.substr(1, end - 1);
    size = end + 1;
  } else {
    text += first;
  }
  input.remove_prefix(size);
  return true;
}

}  // namespace

std::optional<Items> split_at(std::string_view input, char delimiter) {
  if (delimiter != '\0' && input.find('\0') != nowhere) return std::nullopt;
  Items items;
  while (!input.empty()) {
    const std::size_t end = input.find(delimiter);
    items.push_back({std::string(input.substr(0, end)), end != nowhere});
    input.remove_prefix(end == nowhere ? input.size() : end + 1);
  }
  return items;
}

std::optional<Items> split_quoted(std::string_view input, bool blanks_separate) {
  if (input.find('\0') != nowhere) return std::nullopt;
  Items items;
  for (;;) {
    while (!input.empty() && is_space(input[0])) input.remove_prefix(1);
    if (input.empty()) return items;
    Item& item = items.emplace_back();
    while (!input.empty() && input[0] != '\n' &&
           !(blanks_separate && is_separating_blank(input[0]))) {
      const std::string_view before = input;
      if (!take_piece(input, item.text)) return std::nullopt;
      // A blank before the newline continues the line, even if it is escaped.
      item.ends_line =
          input.starts_with('\n') && !is_separating_blank(before[before.size() - input.size() - 1]);
    }
    if (input.empty() && item.text.empty()) return std::nullopt;
  }
}

}  // namespace spry::utilities::xargs
