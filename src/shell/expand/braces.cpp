#include "shell/expand/braces.hpp"

#include <algorithm>

#include "base/stack_guard.hpp"
#include "base/text.hpp"

namespace spry::expand {
namespace {

bool is_unquoted_literal(const syntax::Part& part) {
  return part.kind == syntax::PartKind::literal && !part.quoted;
}

/// The first place outside inner braces at which `is_wanted` holds, or else the size of `text`.
template <typename Predicate>
std::size_t find_outside_braces(std::string_view text, std::size_t from, Predicate is_wanted) {
  for (std::size_t depth = 0; from < text.size(); ++from) {
    if (depth == 0 && is_wanted(from)) break;
    if (text[from] == '{') ++depth;
    if (text[from] == '}' && depth > 0) --depth;
  }
  return from;
}

/// A `}` closes only once a comma or two dots have come before it.
std::size_t find_closing_brace(std::string_view text, std::size_t opening) {
  bool is_divided = false;
  return find_outside_braces(text, opening + 1, [&](std::size_t at) {
    const std::string_view rest = text.substr(at);
    is_divided |= rest[0] == ',' || (rest.starts_with("..") && !rest.starts_with("..}"));
    return is_divided && rest[0] == '}';
  });
}

syntax::Part part_with_text(syntax::Part part, std::string_view text) {
  part.bytes = text.data();
  part.size = static_cast<std::uint32_t>(text.size());
  part.variable = nullptr;
  return part;
}

}  // namespace

BraceExpansion::BraceExpansion(const syntax::Word& word, Arena& arena)
    : original_(word), arena_(arena) {
  std::size_t size = 0;
  for (const syntax::Part& part : word.parts()) size += is_unquoted_literal(part) ? part.size : 1;
  parts_by_place_ = arena.allocate_array<const syntax::Part*>(size);
  for (const syntax::Part& part : word.parts()) {
    if (is_unquoted_literal(part)) {
      literal_.append(part.text());
    } else {
      parts_by_place_[literal_.size()] = &part;
      literal_.push_back('\0');
    }
  }
  outline_ = arena.copy(literal_.view());
  literal_.clear();
  row_ = parse_row(outline_);
}

BraceExpansion::Row BraceExpansion::parse_row(std::string_view text) {
  if (stack_is_low()) return on_fresh_stack([&] { return parse_row(text); });
  std::vector<Item> items;
  std::uint64_t words = 1;
  for (std::size_t opening = 0; opening < text.size();) {
    const bool may_open = text[opening] == '{' && (opening > 0 || !text.starts_with("{}"));
    const std::size_t closing = may_open ? find_closing_brace(text, opening) : text.size();
    if (closing == text.size()) {
      ++opening;
      continue;
    }
    if (opening > 0) items.push_back({text.substr(0, opening)});
    const Item item = parse_braces(text.substr(opening, closing + 1 - opening));
    std::uint64_t factor = item.rows.empty() ? item.choices : 0;
    for (const Row& row : item.rows) factor += row.words;
    words = std::min(words * std::min(factor, most_words + 1), most_words + 1);
    items.push_back(item);
    text.remove_prefix(closing + 1);
    opening = 0;
  }
  if (!text.empty()) items.push_back({text});
  return {arena_.copy_array<Item>(items), words};
}

BraceExpansion::Item BraceExpansion::parse_braces(std::string_view text) {
  const std::string_view inside = text.substr(1, text.size() - 2);
  if (inside.find(',') == std::string_view::npos) {
    const std::optional<BraceSequence> sequence = BraceSequence::parse(inside);
    return sequence ? Item{.sequence = *sequence, .choices = sequence->size()} : Item{text};
  }
  std::vector<Row> rows;
  for (std::size_t start = 0; start <= inside.size();) {
    const std::size_t end =
        find_outside_braces(inside, start, [&](std::size_t at) { return inside[at] == ','; });
    rows.push_back(parse_row(inside.substr(start, end - start)));
    start = end + 1;
  }
  return {.rows = arena_.copy_array<Row>(rows), .choices = rows.size()};
}

/// As an odometer does. False once it has come round to the start.
bool BraceExpansion::advance(const Row& row) {
  if (stack_is_low()) return on_fresh_stack([&] { return advance(row); });
  for (std::size_t i = row.items.size(); i-- > 0;) {
    Item& item = row.items[i];
    if (!item.rows.empty() && advance(item.rows[item.chosen])) return true;
    if (++item.chosen < item.choices) return true;
    item.chosen = 0;
  }
  return false;
}

const syntax::Word* BraceExpansion::next() {
  word_ = {};
  parts_.clear();
  while (parts_.empty()) {
    if (is_finished_) return nullptr;
    write(row_);
    end_literal(true);
    is_finished_ = !advance(row_);
  }
  word_.first = parts_.data();
  word_.count = static_cast<std::uint32_t>(parts_.size());
  return &word_;
}

void BraceExpansion::write(const Row& row) {
  if (stack_is_low()) return on_fresh_stack([&] { write(row); });
  for (const Item& item : row.items) {
    if (!item.text.empty()) {
      write_text(item.text);
    } else if (!item.rows.empty()) {
      write(item.rows[item.chosen]);
    } else {
      item.sequence.append_term(literal_, item.chosen);
      if (!literal_.view().ends_with('\\')) continue;
      // That of {Z..a} is removed as a quote would be.
      literal_.truncate(literal_.size() - 1);
      end_literal(false);
      parts_.emplace_back().quoted = true;
    }
  }
}

void BraceExpansion::write_text(std::string_view text) {
  for (const char& byte : text) {
    if (byte != '\0') {
      literal_.push_back(byte);
      continue;
    }
    end_literal(false);
    parts_.push_back(*parts_by_place_[&byte - outline_.data()]);
  }
}

/// bash expands braces before it reads the rest of a word, so the text may start a tilde prefix,
/// or go on with a variable's name.
void BraceExpansion::end_literal(bool ends_word) {
  std::string_view text = literal_.view();
  if (text.empty()) return;
  if (parts_.empty() && text[0] == '~' && (ends_word || text.find('/') != std::string_view::npos)) {
    const std::string_view user = text.substr(1, text.find('/') - 1);
    parts_.push_back(part_with_text({}, arena_.copy(user)));
    parts_.back().kind = syntax::PartKind::tilde;
    text.remove_prefix(user.size() + 1);
  } else if (!parts_.empty() && parts_.back().lacks_braces && !parts_.back().quoted &&
             parts_.back().parameter == syntax::Parameter::named) {
    syntax::Part& variable = parts_.back();
    const std::string joined = concatenate({variable.text(), text});
    const std::size_t length = name_length(joined);
    text.remove_prefix(length - variable.size);
    variable = part_with_text(variable, arena_.copy({joined.data(), length}));
  }
  if (!text.empty()) parts_.push_back(part_with_text({}, arena_.copy(text)));
  word_.may_glob = original_.may_glob;
  literal_.clear();
}

}  // namespace spry::expand
