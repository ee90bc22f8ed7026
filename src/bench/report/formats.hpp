#pragma once

#include <string>

#include "bench/report/tables.hpp"

// Names are the user's text. In every format they stay text, and never become markup or a formula.

namespace spry::bench {

/// The heading and the rows, in aligned columns.
std::string align(const Table& table);

std::string to_text(const Report& report, bool colour);
std::string to_markdown(const Report& report);
std::string to_csv(const Report& report);

/// A quoted cell.
std::string csv_text(std::string_view text);

// A row for each result, with hyperfine's columns.
std::string to_summary_markdown(const Report& report);
std::string to_summary_asciidoc(const Report& report);
std::string to_summary_org(const Report& report);
std::string to_summary_csv(const Report& report);

/// One page, which loads nothing and runs nothing.
std::string to_html(const Report& report);

}  // namespace spry::bench
