#include "shell/utilities/text/grep/search.hpp"

#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/support/missing.hpp"
#include "shell/utilities/text/c_locale.hpp"

namespace spry::utilities::grep {
namespace {

using regex::Verdict;

// In the matcher's steps. The real grep does not even look for the lines that it skips.
constexpr std::size_t steps_per_search = 6;
constexpr std::size_t most_patterns = 32;
constexpr std::size_t largest_footprint = std::size_t{256} << 10;

}  // namespace

const char* Search::compile(Host& host) {
  if (!reads_as_c(host, request_.patterns)) return "locale";
  std::size_t footprint = 0;
  for (std::string_view rest = request_.patterns; !rest.empty();) {
    const std::string_view source = take_line(rest);
    // The real grep may then skip its input, and even the count.
    if (source.empty() && request_.inverts) return "empty pattern";
    Ref<regex::Regex> pattern = regex::compile_cached(source, request_.pattern_options);
    if (!pattern) return "unsupported pattern";
    if (pattern->traits.stray_backslash && host.has(quirk::grep_may_warn_of_backslash) &&
        !goes_to_null(host, 2)) {
      return "a needless backslash";
    }
    if (pattern->has_back_references && !patterns_.empty() &&
        host.has(quirk::grep_mixes_up_back_references)) {
      return "this release has a fault";
    }
    traits_.include(pattern->traits);
    footprint += pattern->footprint();
    if (patterns_.size() == most_patterns || footprint > largest_footprint) return "many patterns";
    patterns_.push_back(std::move(pattern));
  }
  const bool is_plain = patterns_.size() == 1 && !request_.inverts && !request_.has_context() &&
                        request_.pattern_options.extent == regex::Extent::anywhere;
  return request_.report == Report::matches && !is_plain ? "-o with other options" : nullptr;
}

bool Search::scan(std::string_view text, std::string_view name) {
  name_ = name;
  unprinted_ = text;
  line_number_ = lines_passed_ = 0;
  const bool shows_context = request_.report == Report::lines && request_.has_context();
  const std::size_t most = request_.report >= Report::name ? 1 : request_.most_selected;
  std::size_t count = 0;
  while (!text.empty() && count < most && !gave_up()) {
    const std::string_view line = take_line(text, request_.line_end);
    pace_.begin_line(line.size() + 1);
    ++line_number_;
    if (matches(line) == request_.inverts) continue;
    ++count;
    if (shows_context)
      print_with_context();
    else if (request_.report == Report::lines)
      print(line, line_number_);
    if (request_.report == Report::matches) print_matches(line);
  }
  if (shows_context && count > 0) print_context(request_.lines_after.value_or(0));
  print_summary(count);
  return count > 0;
}

bool Search::search(const regex::Regex& pattern, std::string_view line, regex::Need need,
                    std::size_t from) {
  const Verdict verdict = matcher_.search(pattern, line, need, from);
  is_unsure_ |= verdict == Verdict::unknown || !matcher_.spend(steps_per_search);
  return verdict == Verdict::match;
}

bool Search::matches(std::string_view line) {
  return std::ranges::any_of(patterns_, [&](const Ref<regex::Regex>& pattern) {
    return search(*pattern, line, regex::Need::existence, 0);
  });
}

void Search::print_name(char mark) {
  output_.append(name_);
  output_.push_back(request_.ends_names_with_nul ? '\0' : mark);
}

void Search::print(std::string_view text, std::size_t number, char mark) {
  if (request_.shows_names == true) print_name(mark);
  if (request_.shows_numbers) {
    append_count(output_, number);
    output_.push_back(mark);
  }
  append_line(output_, text, request_.line_end);
}

void Search::print_matches(std::string_view line) {
  for (std::size_t from = 0; from < line.size() && !gave_up() &&
                             search(*patterns_.front(), line, regex::Need::bounds, from);) {
    if (!matcher_.group(0).empty()) print(matcher_.group(0), line_number_);
    from = std::max(matcher_.end(), matcher_.start() + 1);
  }
}

void Search::print_context(std::size_t count) {
  for (; count > 0 && !unprinted_.empty(); --count) {
    print(take_line(unprinted_, request_.line_end), ++lines_passed_, '-');
  }
}

/// Prints the current line, after the context of the one before and its own.
void Search::print_with_context() {
  const auto lines_between = [&] { return line_number_ - 1 - lines_passed_; };
  const bool is_first = lines_passed_ == 0;
  if (!is_first) print_context(std::min(lines_between(), request_.lines_after.value_or(0)));
  const std::size_t before = request_.lines_before.value_or(0);
  if (!output_.empty() && (is_first || lines_between() > before)) output_.append("--\n");
  for (; lines_between() > before; ++lines_passed_) take_line(unprinted_, request_.line_end);
  print_context(lines_between());
  print(take_line(unprinted_, request_.line_end), ++lines_passed_);
}

void Search::print_summary(std::size_t count) {
  if (request_.report == Report::name && (count == 0) == request_.names_unmatched) print_name('\n');
  if (request_.report != Report::count) return;
  if (request_.shows_names == true) print_name(':');
  append_count(output_, count);
  output_.push_back('\n');
}

}  // namespace spry::utilities::grep
