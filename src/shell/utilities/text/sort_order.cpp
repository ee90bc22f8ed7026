#include "shell/utilities/text/sort_order.hpp"

#include "base/text.hpp"
#include "shell/utilities/text/lines.hpp"

namespace spry::utilities {
namespace {

bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\n'; }

template <typename Test>
std::string_view take_while(std::string_view& text, Test test) {
  std::size_t size = 0;
  while (size < text.size() && test(text[size])) ++size;
  return std::exchange(text, text.substr(size)).substr(0, size);
}

/// Where the first `count` fields end. Without a separator, blanks belong to the field after them.
std::size_t end_of_fields(std::string_view line, std::size_t count, std::optional<char> separator) {
  std::string_view rest = line;
  for (std::size_t field = 0; field < count && !rest.empty(); ++field) {
    if (separator) {
      if (field > 0) rest.remove_prefix(1);
      take_while(rest, [&](char byte) { return byte != *separator; });
    } else {
      take_while(rest, is_blank);
      take_while(rest, [](char byte) { return !is_blank(byte); });
    }
  }
  return line.size() - rest.size();
}

/// The place that is `bytes` into the edge's field.
std::size_t place_of(const KeyEdge& edge, std::size_t bytes, std::string_view line,
                     std::optional<char> separator) {
  std::string_view rest = line.substr(end_of_fields(line, edge.field - 1, separator));
  if (separator && edge.field > 1 && !rest.empty()) rest.remove_prefix(1);
  if (edge.skips_blanks) take_while(rest, is_blank);
  return line.size() - rest.size() + std::min(bytes, rest.size());
}

std::string_view text_of(const SortKey& key, std::string_view line, std::optional<char> separator) {
  if (key.end.field != 0) {
    line = line.substr(0, key.end.byte == 0 ? end_of_fields(line, key.end.field, separator)
                                            : place_of(key.end, key.end.byte, line, separator));
  }
  line.remove_prefix(place_of(key.start, key.start.byte - 1, line, separator));
  if (key.is_numeric) take_while(line, is_blank);
  return line;
}

/// The decimal number that a text starts with, of any size.
struct Number {
  explicit Number(std::string_view text) : is_negative(text.starts_with('-')) {
    if (is_negative) text.remove_prefix(1);
    take_while(text, [](char byte) { return byte == '0'; });
    whole = take_while(text, is_digit);
    if (text.starts_with('.')) {
      text.remove_prefix(1);
      fraction = take_while(text, is_digit);
      while (fraction.ends_with('0')) fraction.remove_suffix(1);
    }
    if (whole.empty() && fraction.empty()) is_negative = false;
  }

  bool is_negative;
  std::string_view whole;
  std::string_view fraction;
};

int compare_sizes(std::string_view left, std::string_view right) {
  return left.size() == right.size() ? 0 : left.size() < right.size() ? -1 : 1;
}

int compare_numbers(const Number& left, const Number& right) {
  if (left.is_negative != right.is_negative) return left.is_negative ? -1 : 1;
  int order = compare_sizes(left.whole, right.whole);
  if (order == 0) order = left.whole.compare(right.whole);
  if (order == 0) order = left.fraction.compare(right.fraction);
  return left.is_negative ? -order : order;
}

std::string_view in_capitals(std::string_view text, Arena& arena) {
  std::string folded(text);
  for (char& byte : folded) byte = static_cast<char>(is_letter(byte) ? byte & ~0x20 : byte);
  return arena.copy(folded);
}

/// A tilde comes before the end, and letters come before all other bytes.
int take_version_rank(std::string_view& text) {
  if (text.empty() || is_digit(text[0])) return 0;
  const char byte = std::exchange(text, text.substr(1))[0];
  return byte == '~' ? -1 : static_cast<unsigned char>(byte) + (is_letter(byte) ? 0 : 256);
}

int compare_version_parts(std::string_view left, std::string_view right) {
  const auto take_number = [](std::string_view& text) {
    take_while(text, [](char byte) { return byte == '0'; });
    return take_while(text, is_digit);
  };
  while (!left.empty() || !right.empty()) {
    const int rank = take_version_rank(left);
    if (const int order = rank - take_version_rank(right); order != 0) return order;
    if (rank != 0) continue;
    const std::string_view one = take_number(left);
    const std::string_view other = take_number(right);
    if (one != other)
      return one.size() == other.size() ? one.compare(other) : compare_sizes(one, other);
  }
  return 0;
}

/// Without suffixes such as ".tar.gz".
std::string_view stem_of(std::string_view name, std::size_t shortest) {
  const auto is_alphabetic = [](char byte) { return is_letter(byte) || byte == '~'; };
  while (true) {
    std::size_t start = name.size();
    while (start > 0 && (is_alphabetic(name[start - 1]) || is_digit(name[start - 1]))) --start;
    if (start <= shortest || start == name.size() || name[start - 1] != '.' ||
        !is_alphabetic(name[start])) {
      return name;
    }
    name = name.substr(0, start - 1);
  }
}

int compare_versions(std::string_view left, std::string_view right, std::size_t shortest_stem) {
  const auto group = [](std::string_view name) {
    return name.empty() ? 0 : name[0] != '.' ? 4 : name == "." ? 1 : name == ".." ? 2 : 3;
  };
  int order = group(left) - group(right);
  if (order == 0)
    order = compare_version_parts(stem_of(left, shortest_stem), stem_of(right, shortest_stem));
  return order != 0 ? order : compare_version_parts(left, right);
}

int compare_texts(const SortKey& key, std::string_view left, std::string_view right) {
  if (key.is_reversed) std::swap(left, right);
  if (key.is_numeric) return compare_numbers(Number(left), Number(right));
  if (key.is_version) return compare_versions(left, right, key.shortest_stem);
  return left.compare(right);
}

}  // namespace

bool SortKey::set_flag(char letter) {
  switch (letter) {
    case 'f': return folds_case = true;
    case 'n': return is_numeric = true;
    case 'r': return is_reversed = true;
    case 'V': return is_version = true;
    default: return false;
  }
}

std::optional<SortKey> parse_sort_key(std::string_view text) {
  SortKey key;
  const auto take_edge = [&](KeyEdge& edge) {
    edge.field = take_count(text).value_or(0);
    if (text.starts_with('.')) {
      text.remove_prefix(1);
      const std::optional<std::size_t> byte = take_count(text);
      if (!byte) return false;
      edge.byte = *byte;
    }
    take_while(text, [&](char letter) {
      return letter == 'b' ? (edge.skips_blanks = true) : key.set_flag(letter);
    });
    return edge.field != 0;
  };
  if (!take_edge(key.start) || key.start.byte == 0) return std::nullopt;
  if (text.starts_with(',')) {
    text.remove_prefix(1);
    if (!take_edge(key.end)) return std::nullopt;
  }
  return text.empty() ? std::optional(key) : std::nullopt;
}

void SortOrder::inherit(const SortKey& flags) {
  is_reversed = flags.is_reversed;
  if (keys.empty() && flags.has_flags()) keys.push_back(flags);
  for (SortKey& key : keys) {
    if (key.has_flags()) continue;
    const SortKey place = std::exchange(key, flags);
    key.start = {place.start.field, place.start.byte, flags.start.skips_blanks};
    key.end = {place.end.field, place.end.byte, flags.end.skips_blanks};
  }
}

void SortOrder::prepare(std::string_view line, Collator& collator, Arena& arena,
                        std::vector<std::string_view>& texts) const {
  for (const SortKey& key : keys) {
    const std::string_view text = text_of(key, line, separator);
    const bool is_collated = !key.is_numeric && !key.is_version;
    texts.push_back(is_collated ? collator.key(key.folds_case ? in_capitals(text, arena) : text)
                                : text);
  }
  texts.push_back(keys.empty() || breaks_ties ? collator.key(line) : "");
}

int SortOrder::compare(const std::string_view* left, const std::string_view* right) const {
  for (const SortKey& key : keys) {
    if (const int order = compare_texts(key, *left++, *right++); order != 0) return order;
  }
  return is_reversed ? right->compare(*left) : left->compare(*right);
}

}  // namespace spry::utilities
