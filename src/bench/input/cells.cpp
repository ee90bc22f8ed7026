#include "bench/input/cells.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <string>

#include "base/text.hpp"
#include "bench/support/strings.hpp"

namespace spry::bench {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view unicode_minus = "\xE2\x88\x92";

/// Where the quoted text that starts `text` ends; npos if it does not.
std::size_t closing_quote(std::string_view text) {
  std::size_t at = text.find('"', 1);
  while (at != npos && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  return at;
}

std::size_t count_digits(std::string_view text) {
  return static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_digit) -
                                  text.begin());
}

bool is_any_of(std::string_view cell, std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(), [cell](std::string_view word) {
    return word.size() == cell.size() && strncasecmp(word.data(), cell.data(), word.size()) == 0;
  });
}

/// Empty unless `cell` has blanks or apostrophes between groups of three digits.
std::string without_spacing(std::string_view cell) {
  for (const std::string_view gap : {" ", "\u00A0", "\u2009", "\u202F", "'", "\u2019"}) {
    if (cell.find(gap) == npos) continue;
    std::string shape;
    std::string joined;
    for (std::string_view rest = cell; !rest.empty();) {
      const bool is_gap = rest.starts_with(gap);
      shape += is_gap ? ',' : rest[0] == ',' ? '.' : rest[0];
      if (!is_gap) joined += rest[0];
      rest.remove_prefix(is_gap ? gap.size() : 1);
    }
    if (has_thousands(shape, ',')) return joined;
  }
  return "";
}

}  // namespace

bool starts_comment(std::string_view text) {
  return text.starts_with('#') && !marks_missing_value(text.substr(0, text.find_first_of("\t,;")));
}

bool marks_missing_value(std::string_view cell) {
  return is_any_of(trim_blanks(cell), {"n/a", "na", "null", "none", "#N/A", "#DIV/0!", "#VALUE!",
                                       "#REF!", "#NUM!", "#NAME?", "#NULL!"});
}

bool marks_summary_row(std::string_view cell) {
  return is_any_of(cell, {"total", "totals", "sum", "mean", "average"});
}

std::string_view trim_blanks(std::string_view text) {
  constexpr std::array<std::string_view, 6> blanks = {" ",        "\t",           "\x1A",
                                                      "\xC2\xA0", "\xE2\x80\xAF", "\xEF\xBB\xBF"};
  for (std::size_t before = npos; text.size() != before;) {
    if (text.empty() || (is_digit(text.front()) && is_digit(text.back()))) break;
    before = text.size();
    for (const std::string_view blank : blanks) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

void split_cells(std::string_view line, Delimiters delimiters,
                 std::vector<std::string_view>& cells) {
  cells.clear();
  for (;;) {
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    if (starts_comment(line)) return;
    const std::size_t quote = line.starts_with('"') ? closing_quote(line) : npos;
    const std::size_t end = line.find_first_of(delimiters.characters, quote == npos ? 0 : quote);
    std::string_view cell = trim_blanks(line.substr(0, end));
    if (quote == cell.size() - 1 && quote != npos) {
      cell = trim_blanks(cell.substr(1, quote - 1));
    } else if (const std::size_t comment = cell.find(" #"); comment != npos) {
      cells.push_back(trim_blanks(cell.substr(0, comment)));
      return;
    }
    if (!cell.empty() || quote != npos || !delimiters.merge) cells.push_back(cell);
    if (end == npos) return;
    line.remove_prefix(end + 1);
  }
}

Number read_number(std::string_view cell) {
  using Form = Number::Form;
  const Form form = cell.find(',') != npos   ? Form::with_comma
                    : cell.find('.') != npos ? Form::with_point
                                             : Form::whole;
  if (const auto value = parse_number(cell)) return {form, *value};

  // The rarer spellings: a comma, a plus or Unicode sign, hexadecimal, or a value out of range.
  std::string text(cell);
  if (text.starts_with(unicode_minus)) text.replace(0, unicode_minus.size(), "-");
  std::replace(text.begin(), text.end(), ',', '.');
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (!text.empty() && end == text.c_str() + text.size()) {
    return {std::isfinite(value) ? form : Form::not_finite, value};
  }
  if (const auto duration = split_duration(cell)) {
    const Number number = read_number(duration->number);
    if (number.form == Form::text) return number;
    return {number.form, number.value + duration->before, duration->unit};
  }
  if (const std::string joined = without_spacing(cell); !joined.empty()) return read_number(joined);
  return {has_thousands(cell, ',') || has_thousands(cell, '.') ? Form::grouped : Form::text};
}

bool has_thousands(std::string_view cell, char separator) {
  if (cell.starts_with(unicode_minus)) cell.remove_prefix(unicode_minus.size());
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const std::size_t leading = count_digits(cell);
  if (leading == 0 || leading > 3 || cell[0] == '0') return false;
  cell.remove_prefix(leading);
  if (!cell.starts_with(separator)) return false;
  while (cell.starts_with(separator)) {
    if (count_digits(cell.substr(1)) != 3) return false;
    cell.remove_prefix(4);
  }
  const char mark = separator == ',' ? '.' : ',';
  return cell.empty() || (cell[0] == mark && count_digits(cell.substr(1)) == cell.size() - 1);
}

}  // namespace spry::bench
