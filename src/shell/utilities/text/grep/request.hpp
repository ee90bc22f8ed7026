#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shell/pattern/regex/regex.hpp"
#include "shell/utilities/support/options.hpp"

namespace spry::utilities::grep {

/// What is printed. A later one overrides an earlier, whatever the order of the options.
enum class Report { lines, matches, count, name, nothing };

/// The value of --include, --exclude or --exclude-dir.
struct NameRule {
  std::string_view pattern;
  bool includes;
  bool is_for_folders;
};

struct Request {
  /// Returns null, or the reason to decline.
  const char* read(Host& host, Options& options);

  bool has_context() const { return lines_before || lines_after; }

  std::string patterns;  // A line for each.
  regex::Options pattern_options;
  Arguments operands;
  std::vector<NameRule> name_rules;
  Report report = Report::lines;
  std::optional<bool> shows_names;
  std::optional<std::string_view> label;
  std::optional<std::size_t> lines_before;
  std::optional<std::size_t> lines_after;
  std::size_t most_selected = SIZE_MAX;
  char line_end = '\n';
  bool ends_names_with_nul = false;
  bool names_unmatched = false;
  bool shows_numbers = false;
  bool inverts = false;
  bool recurses = false;
  bool follows_links = false;
  bool hides_messages = false;
};

Options options_of(Host& host, Arguments arguments);

}  // namespace spry::utilities::grep
