#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/input/cells.hpp"

namespace spry::bench {

enum class DecimalMark { detect, point, comma };

struct ColumnFormat {
  /// Counted from 1.
  std::size_t column = 1;
  /// Empty to detect them.
  std::string delimiters{};
  DecimalMark decimal_mark = DecimalMark::detect;
};

/// Takes one column of numbers from the lines of a table. The first line with a number in that
/// column settles the delimiters; lines before it are headings. Whatever is skipped or assumed
/// goes into `notes`, and whatever cannot be read safely throws Failure with the file and line.
class ColumnReader {
 public:
  ColumnReader(std::string file_name, const ColumnFormat& format, std::vector<std::string>& notes)
      : file_name_(std::move(file_name)), format_(format), notes_(notes) {}

  void read_line(std::string_view line);

  std::vector<double> finish();

  /// Of the values; null if they have none.
  const Unit* unit() const { return unit_; }

 private:
  /// A line or cell, kept for a later message.
  struct Place {
    std::size_t line = 0;
    std::string text;

    explicit operator bool() const { return line != 0; }
  };

  void read_row(std::string_view line);
  std::vector<Delimiters> candidate_delimiters(std::string_view line) const;
  bool fits_heading(std::string_view line, char delimiter) const;
  bool settle_delimiters(std::string_view line);
  void refuse_row_among_headings(Delimiters delimiters);
  bool take_back_title(std::string_view line, std::string_view cell);
  void refuse_doubtful_comma(std::string_view line, std::string_view cell);
  void skip_heading(std::string_view line);
  void add_heading(Place heading);
  std::string_view cell_of(std::string_view line, Delimiters delimiters);
  std::string_view data_cell_of(std::string_view line);
  Number interpret(std::string_view cell) const;
  void add(std::string_view cell);
  Number read_quantity(std::string_view cell);
  void look_for_thousands(std::string_view cell, std::string_view next);
  void add_value(const Number& number, std::string_view cell);
  void check_quantities();
  void remember(Place& first, std::string_view text) const;
  void check_decimal_marks();
  std::string about(const Place& place, std::string_view remark) const;
  [[noreturn]] void refuse(std::string_view text, std::string_view remark) const;

  std::string file_name_;
  const ColumnFormat& format_;
  std::vector<std::string>& notes_;
  std::vector<double> values_;
  std::size_t line_ = 0;

  std::optional<Delimiters> delimiters_;
  std::vector<std::string_view> cells_;
  std::size_t cells_in_first_row_ = 0;
  std::ptrdiff_t labels_in_first_row_ = 0;
  std::vector<Place> headings_;
  /// Kept until the second row has been seen.
  Place first_row_;

  Place first_point_;
  Place first_comma_;
  bool comma_is_decimal_ = false;
  Place first_summary_;
  Place first_gap_;
  std::size_t gaps_ = 0;

  const Unit* unit_ = nullptr;
  std::size_t first_value_line_ = 0;
  bool has_converted_ = false;
  /// The first that may be a number with a blank in it.
  Place first_spaced_;
  bool has_number_columns_ = false;
};

}  // namespace spry::bench
