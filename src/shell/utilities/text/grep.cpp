#include <string>
#include <vector>

#include "base/text.hpp"
#include "shell/pattern/regex/matcher.hpp"
#include "shell/utilities/identity/identity.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/table.hpp"
#include "shell/utilities/text/c_locale.hpp"
#include "shell/utilities/text/filter.hpp"
#include "shell/utilities/text/pace.hpp"

namespace spry::utilities {
namespace {

using regex::Verdict;

// In the matcher's steps. The real grep does not even look for the lines that it skips.
constexpr std::size_t steps_per_search = 6;
constexpr std::size_t most_patterns = 32;
constexpr std::size_t most_pattern_bytes = 4096;
constexpr std::size_t largest_footprint = std::size_t{256} << 10;

// Every version reads at least this much at once.
constexpr std::size_t first_read = std::size_t{32} << 10;

constexpr LongOption grep_options[] = {
    {"count", 'c'},        {"extended-regexp", 'E'}, {"fixed-strings", 'F'}, {"ignore-case", 'i'},
    {"invert-match", 'v'}, {"line-number", 'n'},     {"only-matching", 'o'}, {"quiet", 'q'},
    {"regexp", 'e'},       {"silent", 'q'}};

/// What is printed. A later one overrides an earlier, whatever the order of the options.
enum class Report { lines, matches, count, name, nothing };

struct GrepRequest {
  std::string patterns;  // A line for each.
  regex::Options pattern_options;
  Report report = Report::lines;
  std::optional<bool> shows_names;
  bool shows_numbers = false;
  bool inverts = false;
};

const char* read_options(Options& options, GrepRequest& request) {
  regex::Options& matching = request.pattern_options;
  const auto report = [&](Report kind) { request.report = std::max(request.report, kind); };
  for (char letter = options.next(); letter != Options::end; letter = options.next()) {
    switch (letter) {
      case 'E':
      case 'F': {
        const auto syntax = letter == 'E' ? regex::Syntax::extended : regex::Syntax::fixed;
        if (matching.syntax != regex::Syntax::basic && matching.syntax != syntax)
          return "conflicting options";
        matching.syntax = syntax;
        break;
      }
      case 'w':
      case 'x':
        if (matching.extent != regex::Extent::anywhere) return "conflicting options";
        matching.extent = letter == 'w' ? regex::Extent::whole_word : regex::Extent::whole_text;
        break;
      case 'e': request.patterns.append(options.value()) += '\n'; break;
      case 'i': matching.ignore_case = true; break;
      case 'v': request.inverts = true; break;
      case 'n': request.shows_numbers = true; break;
      case 'h':
      case 'H': request.shows_names = letter == 'H'; break;
      case 'o': report(Report::matches); break;
      case 'c': report(Report::count); break;
      case 'l': report(Report::name); break;
      case 'q': report(Report::nothing); break;
      case 'a':
      case 's': break;  // These concern binary and unreadable files, which are declined.
      default: return "unknown option";
    }
  }
  return nullptr;
}

class Search {
 public:
  explicit Search(const GrepRequest& request) : request_(request) {}

  void expect(std::size_t input_size) { pace_ = Pace(input_size); }

  const char* compile(Host& host) {
    if (request_.patterns.size() > most_pattern_bytes) return "long pattern";
    if (!reads_as_c(host, request_.patterns)) return "locale";
    std::size_t footprint = 0;
    for (std::string_view rest = request_.patterns; !rest.empty();) {
      const std::string_view source = take_line(rest);
      // The real grep may then skip its input, and even the count.
      if (source.empty() && request_.inverts) return "empty pattern";
      Ref<regex::Regex> pattern = regex::compile_cached(source, request_.pattern_options);
      if (!pattern || pattern->traits.stray_backslash) return "unsupported pattern";
      if (pattern->has_back_references && !patterns_.empty() &&
          host.has(quirk::grep_mixes_up_back_references)) {
        return "this release has a fault";
      }
      traits_.include(pattern->traits);
      footprint += pattern->footprint();
      if (patterns_.size() == most_patterns || footprint > largest_footprint)
        return "many patterns";
      patterns_.push_back(std::move(pattern));
    }
    const bool is_plain = patterns_.size() == 1 && !request_.inverts &&
                          request_.pattern_options.extent == regex::Extent::anywhere;
    return request_.report == Report::matches && !is_plain ? "-o with other options" : nullptr;
  }

  /// Prints what was asked for about one input. Returns whether any line was selected.
  bool scan(std::string_view text, std::string_view name) {
    name_ = name;
    line_number_ = 0;
    std::size_t count = 0;
    while (!text.empty() && !gave_up()) {
      const std::string_view line = take_line(text);
      pace_.begin_line(line.size() + 1);
      ++line_number_;
      if (matches(line) == request_.inverts) continue;
      ++count;
      if (request_.report == Report::lines) print(line);
      if (request_.report == Report::matches) print_matches(line);
      if (request_.report >= Report::name) break;
    }
    if (request_.report == Report::name && count > 0) append_line(output_, name);
    if (request_.report == Report::count) {
      print_name();
      append_count(output_, count);
      output_.push_back('\n');
    }
    return count > 0;
  }

  const regex::Traits& traits() const { return traits_; }
  bool gave_up() const { return is_unsure_ || output_.size() > largest_output; }
  std::string_view output() const { return output_.view(); }

 private:
  bool search(const regex::Regex& pattern, std::string_view line, regex::Need need,
              std::size_t from) {
    const Verdict verdict = matcher_.search(pattern, line, need, from);
    is_unsure_ |= verdict == Verdict::unknown || !matcher_.spend(steps_per_search);
    return verdict == Verdict::match;
  }

  bool matches(std::string_view line) {
    return std::ranges::any_of(patterns_, [&](const Ref<regex::Regex>& pattern) {
      return search(*pattern, line, regex::Need::existence, 0);
    });
  }

  void print_name() {
    if (request_.shows_names != true) return;
    output_.append(name_);
    output_.push_back(':');
  }

  void print(std::string_view text) {
    print_name();
    if (request_.shows_numbers) {
      append_count(output_, line_number_);
      output_.push_back(':');
    }
    append_line(output_, text);
  }

  void print_matches(std::string_view line) {
    for (std::size_t from = 0; from < line.size() && !gave_up() &&
                               search(*patterns_.front(), line, regex::Need::bounds, from);) {
      if (!matcher_.group(0).empty()) print(matcher_.group(0));
      from = std::max(matcher_.end(), matcher_.start() + 1);
    }
  }

  const GrepRequest& request_;
  std::vector<Ref<regex::Regex>> patterns_;
  regex::Traits traits_;
  Pace pace_{0};
  regex::Matcher& matcher_ = pace_.matcher();
  Buffer output_;
  std::string_view name_;
  std::size_t line_number_ = 0;
  bool is_unsure_ = false;
};

const char* check_input(Host& host, const GrepRequest& request, const Input& input) {
  if (has_nul(input.bytes())) return "binary input";
  if (!input.is_standard_input()) return nullptr;
  if (request.report >= Report::name && input.bytes().size() > first_read)
    return "may leave input unread";
  const bool is_named = request.shows_names == true || request.report == Report::name;
  return is_named && may_translate_messages(host) ? "locale" : nullptr;
}

Outcome search_inputs(Host& host, Arguments arguments, std::string_view warning) {
  Options options(host, arguments, "EFHace:hilnoqsvwx", grep_options);
  GrepRequest request;
  if (const char* reason = read_options(options, request)) return decline(reason);
  Arguments operands = options.operands();
  if (request.patterns.empty()) {
    if (operands.empty()) return decline("no pattern");
    request.patterns.append(operands.front()) += '\n';
    operands = operands.subspan(1);
  }
  request.shows_names = request.shows_names.value_or(operands.size() > 1);

  Search search(request);
  if (const char* reason = search.compile(host)) return decline(reason);
  Filter filter(host, arguments);
  if (const char* reason = filter.load(operands)) return decline(reason);
  for (const Input& input : filter.inputs()) {
    if (const char* reason = check_input(host, request, input)) return decline(reason);
    if (!matches_as_c(host, search.traits(), input.bytes())) return decline("locale");
  }
  search.expect(filter.total_size());
  bool found = false;
  for (std::size_t i = 0; i < filter.inputs().size(); ++i) {
    const Input& input = filter.inputs()[i];
    if (found && request.report == Report::nothing) {
      filter.stop_reading(input, 0);
      continue;
    }
    found |=
        search.scan(input.bytes(), input.is_standard_input() ? "(standard input)" : operands[i]);
    if (search.gave_up()) return decline("the real one would be quicker");
  }
  filter.warn_first(warning);
  return filter.finish(search.output(), found ? 0 : 1, {.status = 2});
}

Outcome search_after_warning(Host& host, Arguments arguments) {
  const std::string_view script = arguments[1] == "-E" ? "egrep" : "fgrep";
  return search_inputs(host, arguments,
                       concatenate({script, ": warning: ", script, " is obsolescent; using grep ",
                                    arguments[1], "\n"}));
}

/// egrep and fgrep are scripts that run the grep in PATH.
Outcome run_grep_script(std::string_view option, Host& host, Arguments arguments) {
  const Model* model = model_in_path(*find_utility("grep"), host);
  if (model == nullptr) return decline("another grep is in PATH");
  Utility grep = *find_utility("grep");
  if (host.has(quirk::egrep_script_warns)) grep.run = search_after_warning;
  std::vector<std::string_view> words = {"grep", option};
  for (const std::string_view word : arguments.subspan(1)) words.push_back(word);
  return imitate(grep, *model, host, words);
}

}  // namespace

Outcome run_grep(Host& host, Arguments arguments) { return search_inputs(host, arguments, {}); }
Outcome run_egrep(Host& host, Arguments arguments) {
  return run_grep_script("-E", host, arguments);
}
Outcome run_fgrep(Host& host, Arguments arguments) {
  return run_grep_script("-F", host, arguments);
}

}  // namespace spry::utilities
