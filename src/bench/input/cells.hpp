#pragma once

#include <string_view>
#include <vector>

#include "bench/input/units.hpp"

namespace spry::bench {

/// Without the blanks around it, counting no-break spaces and the end-of-file mark of DOS.
std::string_view trim_blanks(std::string_view text);

struct Delimiters {
  std::string_view characters;
  /// Whether several in a row count as one, or have empty cells between them.
  bool merge = false;
};

/// Whether `text` starts a comment: with a # that does not begin a spreadsheet's #N/A or the like.
bool starts_comment(std::string_view text);

/// Whether `cell` is what people and spreadsheets write in place of a number that is missing.
bool marks_missing_value(std::string_view cell);

/// Whether `cell` is a label such as "Total".
bool marks_summary_row(std::string_view cell);

/// Replaces `cells` with those of `line`, trimmed and without their double quotes, up to any
/// comment.
void split_cells(std::string_view line, Delimiters delimiters,
                 std::vector<std::string_view>& cells);

/// What a cell holds, before it is known whether the file's decimal mark is a point or a comma.
struct Number {
  enum class Form {
    text,
    not_finite,
    whole,
    with_point,
    with_comma,
    /// Such as 1,234.5 or 1.234.567
    grouped,
  };

  Form form = Form::text;
  double value = 0;
  const Unit* unit = nullptr;
};

/// It may have blanks or apostrophes between thousands, and a unit of time.
Number read_number(std::string_view cell);

/// Whether `cell` is a number with `separator` between groups of three digits.
bool has_thousands(std::string_view cell, char separator);

}  // namespace spry::bench
