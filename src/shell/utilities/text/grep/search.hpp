#pragma once

#include <vector>

#include "base/buffer.hpp"
#include "shell/utilities/text/grep/request.hpp"
#include "shell/utilities/text/lines.hpp"
#include "shell/utilities/text/pace.hpp"

namespace spry::utilities::grep {

/// Searches texts in memory, and gathers what is to be printed.
class Search {
 public:
  explicit Search(const Request& request) : request_(request) {}

  /// Returns null, or the reason to decline.
  const char* compile(Host& host);

  void expect(std::size_t input_size) { pace_ = Pace(input_size); }

  /// Prints what was asked for about one input. Returns whether any line was selected.
  bool scan(std::string_view text, std::string_view name);

  const regex::Traits& traits() const { return traits_; }
  bool gave_up() const { return is_unsure_ || output_.size() > largest_output; }
  std::string_view output() const { return output_.view(); }

 private:
  bool search(const regex::Regex& pattern, std::string_view line, regex::Need need,
              std::size_t from);
  bool matches(std::string_view line);
  void print_name(char mark);
  void print(std::string_view text, std::size_t number, char mark = ':');
  void print_matches(std::string_view line);
  void print_context(std::size_t count);
  void print_with_context();
  void print_summary(std::size_t count);

  const Request& request_;
  std::vector<Ref<regex::Regex>> patterns_;
  regex::Traits traits_;
  Pace pace_{0};
  regex::Matcher& matcher_ = pace_.matcher();
  Buffer output_;
  std::string_view name_;
  std::size_t line_number_ = 0;
  std::string_view unprinted_;  // The rest of the input, after the last line printed with context.
  std::size_t lines_passed_ = 0;  // Before `unprinted_`.
  bool is_unsure_ = false;
};

}  // namespace spry::utilities::grep
