#include "bench/input/column_reader.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "bench/support/failure.hpp"
#include "bench/support/strings.hpp"

namespace spry::bench {
namespace {

using Form = Number::Form;

constexpr Delimiters blanks{" \t", true};
constexpr Delimiters tabs{"\t"};
constexpr Delimiters aligning_tabs{"\t", true};
constexpr Delimiters semicolons{";"};
constexpr Delimiters commas{","};
constexpr std::size_t most_headings = 20;

bool contains(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }

bool starts_like_number(std::string_view text) {
  const std::size_t start = text.find_first_not_of("+-.,");
  return start < text.size() && is_digit(text[start]);
}

bool has_word(std::string_view text) {
  return std::search_n(text.begin(), text.end(), 3, true,
                       [](char c, bool) { return is_letter(c); }) != text.end();
}

std::string_view without_unit(std::string_view cell) {
  const auto duration = split_duration(cell);
  return duration ? duration->number : cell;
}

std::ptrdiff_t count_labels(const std::vector<std::string_view>& cells) {
  return std::count_if(cells.begin(), cells.end(), [](std::string_view cell) {
    return !cell.empty() && read_number(cell).form == Form::text;
  });
}

}  // namespace

void ColumnReader::read_line(std::string_view line) {
  ++line_;
  read_row(line);
}

void ColumnReader::read_row(std::string_view line) {
  const std::size_t start = line.find_first_not_of(" \t;,\"");
  if (start == std::string_view::npos) return;
  const std::string_view trimmed = trim_blanks(line);
  if (trimmed.empty() || starts_comment(trimmed)) return;
  if (!delimiters_ && !settle_delimiters(line)) return skip_heading(trimmed);

  const std::string_view cell = data_cell_of(line);
  if (first_row_ && first_row_.line != line_ && take_back_title(line, cell)) {
    return read_row(line);
  }
  if (cell.empty()) {
    remember(first_gap_, trimmed);
    ++gaps_;
    return;
  }
  add(cell);
  if (format_.column > 1 && marks_summary_row(cells_[0])) remember(first_summary_, trimmed);
}

std::vector<double> ColumnReader::finish() {
  for (const Place& heading : headings_) {
    if (values_.empty()) {
      throw Failure(about(heading, fmt::format("has no number in column {}, nor has any other line",
                                               format_.column)));
    }
    notes_.push_back(about(heading, "was skipped as a heading"));
  }
  if (first_summary_) {
    notes_.push_back(about(first_summary_, "was read as data; if it sums up, start it with #"));
  }
  if (gaps_ > 0) {
    notes_.push_back(
        about(first_gap_, fmt::format("has nothing in column {}; lines skipped for this reason: {}",
                                      format_.column, gaps_)));
  }
  check_quantities();
  if (format_.decimal_mark == DecimalMark::detect) check_decimal_marks();
  return std::move(values_);
}

std::vector<Delimiters> ColumnReader::candidate_delimiters(std::string_view line) const {
  if (!format_.delimiters.empty()) {
    return {{format_.delimiters, contains(format_.delimiters, ' ')}};
  }
  std::vector<Delimiters> candidates;
  if (contains(line, ';')) candidates.push_back(semicolons);
  if (contains(line, '\t')) candidates.push_back(fits_heading(line, '\t') ? tabs : aligning_tabs);
  // Decimal commas come before delimiting ones, unless a heading is delimited by commas.
  if (fits_heading(line, ',')) candidates.push_back(commas);
  candidates.push_back(blanks);
  if (contains(line, ',')) candidates.push_back(commas);
  if (format_.decimal_mark == DecimalMark::comma) {
    std::erase_if(candidates, [](Delimiters each) { return each.characters == ","; });
  }
  return candidates;
}

/// Whether `delimiter` divides `line` into as many cells as the header above it.
bool ColumnReader::fits_heading(std::string_view line, char delimiter) const {
  if (headings_.empty() || !contains(line, delimiter)) return false;
  const std::string& heading = headings_.back().text;
  const bool aligned = delimiter == '\t' && heading.find("\t\t") != std::string::npos;
  const bool prose = delimiter == ',' && heading.find(", ") != std::string::npos &&
                     line.find(", ") == std::string_view::npos && format_.column == 1;
  if (aligned || prose || contains(heading, ';')) return false;
  const auto count_cells = [delimiter](std::string_view text) {
    std::vector<std::string_view> cells;
    split_cells(text, {{&delimiter, 1}}, cells);
    return cells.size();
  };
  return contains(heading, delimiter) && count_cells(heading) == count_cells(line);
}

bool ColumnReader::settle_delimiters(std::string_view line) {
  for (const Delimiters candidate : candidate_delimiters(line)) {
    const std::string_view cell = cell_of(line, candidate);
    if (read_number(cell).form == Form::text) {
      if (marks_missing_value(cell)) refuse(cell, "is not a number");
      // Another delimiter must not find a number in some other column of this row.
      if (!candidate.merge && fits_heading(line, candidate.characters[0])) return false;
      const bool other_columns = fits_heading(line, ',') || fits_heading(line, '\t');
      if (candidate.characters == ";" && cells_.size() > 1 && !other_columns) return false;
      continue;
    }
    cells_in_first_row_ = cells_.size();
    labels_in_first_row_ = count_labels(cells_);
    if (candidate.characters == ",") refuse_doubtful_comma(line, cell);
    delimiters_ = candidate;
    // Semicolons are what spreadsheets delimit with where the comma is the decimal mark.
    comma_is_decimal_ = candidate.characters == ";";
    remember(first_row_, line);
    refuse_row_among_headings(candidate);
    return true;
  }
  return false;
}

/// Under a header, a line that is like the first row in all but its number is no second header.
void ColumnReader::refuse_row_among_headings(Delimiters delimiters) {
  bool after_header = false;
  for (const Place& heading : headings_) {
    const std::string_view cell = cell_of(heading.text, delimiters);
    if (cells_.size() != cells_in_first_row_) continue;
    const std::ptrdiff_t labels = count_labels(cells_);
    const bool has_number =
        labels + std::count(cells_.begin(), cells_.end(), "") < std::ssize(cells_);
    if (after_header && has_number && !cell.empty() && labels == labels_in_first_row_ + 1) {
      throw Failure(about({heading.line, std::string(cell)}, "is not a number"));
    }
    after_header = true;
  }
}

/// A title such as "2024 results" has a number in the right place. Only the next row shows it up.
bool ColumnReader::take_back_title(std::string_view line, std::string_view cell) {
  Place first = std::exchange(first_row_, {});
  if (!has_word(first.text) || read_number(trim_blanks(first.text)).unit != nullptr) return false;
  const bool other_length = cells_.size() != cells_in_first_row_;
  const bool other_shape = read_number(cell).form == Form::text
                               ? other_length && !cell.empty()
                               : count_labels(cells_) < labels_in_first_row_ && !has_word(line);
  if (!other_shape || first_point_ || first_comma_) {
    if (other_length) {
      notes_.push_back(about(first, "was read as data; if it is a title, start it with #"));
    }
    return false;
  }
  add_heading(std::move(first));
  values_.clear();
  first_spaced_ = {};
  has_number_columns_ = false;
  delimiters_.reset();
  return true;
}

void ColumnReader::refuse_doubtful_comma(std::string_view line, std::string_view cell) {
  if (!format_.delimiters.empty() || format_.column != 1) return;
  if (read_number(trim_blanks(line)).form != Form::with_comma) return;
  refuse(line, fmt::format("may have a decimal comma, or {} in the first of two columns; "
                           "give --decimal comma, or -d ,",
                           cell));
}

void ColumnReader::skip_heading(std::string_view line) {
  if (line == "{" || line.starts_with("{\""))
    refuse(line, "starts JSON; remove the lines before it");
  // A mistyped first number must not pass for a heading.
  const std::string_view cell = cell_of(line, candidate_delimiters(line).front());
  if (starts_like_number(cell) && (cell == line || !has_word(line))) {
    if (!contains(cell, ' ') || !has_word(cell)) refuse(cell, "is not a number");
  }
  add_heading({line_, std::string(line)});
}

void ColumnReader::add_heading(Place heading) {
  if (headings_.size() == most_headings) {
    throw Failure(about(headings_.front(),
                        fmt::format("has no number in column {}, nor have the next {} lines",
                                    format_.column, most_headings)));
  }
  headings_.push_back(std::move(heading));
}

std::string_view ColumnReader::cell_of(std::string_view line, Delimiters delimiters) {
  split_cells(line, delimiters, cells_);
  return format_.column <= cells_.size() ? cells_[format_.column - 1] : std::string_view();
}

std::string_view ColumnReader::data_cell_of(std::string_view line) {
  const Delimiters delimiters = delimiters_.value_or(blanks);
  if (delimiters.characters != "\t") return cell_of(line, delimiters);
  if (!contains(line, '\t') && format_.delimiters.empty()) return cell_of(line, blanks);
  // Two tabs hold an empty cell if the row then is as long as the first. Otherwise they align.
  const std::string_view cell = cell_of(line, tabs);
  return cells_.size() == cells_in_first_row_ ? cell : cell_of(line, delimiters);
}

Number ColumnReader::interpret(std::string_view cell) const {
  if (format_.decimal_mark == DecimalMark::detect) return read_number(cell);
  const char separator = format_.decimal_mark == DecimalMark::point ? ',' : '.';
  if (!contains(cell, separator)) return read_number(cell);
  if (!has_thousands(without_unit(cell), separator))
    refuse(cell, "is not a number with that decimal mark");
  return read_number(escaped(cell, {{separator, ""}}));
}

void ColumnReader::add(std::string_view cell) {
  const Number number = read_quantity(cell);
  switch (number.form) {
    case Form::text: refuse(cell, "is not a number");
    case Form::not_finite:
      refuse(cell, "is NaN or infinite, which leaves no mean; remove it, or start it with #");
    case Form::grouped:
      refuse(cell,
             "has thousands separators or several columns; "
             "give --decimal point, --decimal comma, or -d ,");
    case Form::with_point: remember(first_point_, cell); break;
    case Form::with_comma:
      remember(first_comma_, cell);
      comma_is_decimal_ = comma_is_decimal_ || !has_thousands(without_unit(cell), ',');
      break;
    case Form::whole: break;
  }
  add_value(number, cell);
}

void ColumnReader::remember(Place& first, std::string_view text) const {
  if (!first) first = {line_, std::string(text)};
}

void ColumnReader::check_decimal_marks() {
  if (!first_comma_) return;
  if (first_point_) {
    throw Failure(about(first_comma_,
                        fmt::format("has a comma, and line {} has a point; give --decimal point or "
                                    "--decimal comma to say which is the decimal mark",
                                    first_point_.line)));
  }
  if (!comma_is_decimal_) {
    throw Failure(about(first_comma_,
                        "may have a decimal comma or a thousands separator; "
                        "give --decimal comma or --decimal point"));
  }
  notes_.push_back(about(first_comma_, "was read with a decimal comma; -d , would make columns"));
}

std::string ColumnReader::about(const Place& place, std::string_view remark) const {
  constexpr std::size_t longest_quote = 60;
  return fmt::format("{}: line {}: \"{}{}\" {}", file_name_, place.line,
                     printable(place.text.substr(0, longest_quote)),
                     place.text.size() > longest_quote ? "..." : "", remark);
}

void ColumnReader::refuse(std::string_view text, std::string_view remark) const {
  throw Failure(about({line_, std::string(text)}, remark));
}

}  // namespace spry::bench
