#include "shell/utilities/text/grep/request.hpp"

#include "shell/utilities/support/input.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/text/lines.hpp"

namespace spry::utilities::grep {
namespace {

constexpr std::size_t most_pattern_bytes = 4096;

// Those that have no letter.
enum : char { color_option = 1, exclude_option, exclude_dir_option, include_option, label_option };

constexpr std::string_view letters = "A:B:C:EFGHILRZace:f:hilm:noqrsvwxz\1::\2:\3:\4:\5:";
constexpr LongOption long_options[] = {{"after-context", 'A'},
                                       {"before-context", 'B'},
                                       {"color", color_option},
                                       {"context", 'C'},
                                       {"count", 'c'},
                                       {"exclude", exclude_option},
                                       {"exclude-dir", exclude_dir_option},
                                       {"extended-regexp", 'E'},
                                       {"file", 'f'},
                                       {"files-with-matches", 'l'},
                                       {"files-without-match", 'L'},
                                       {"fixed-strings", 'F'},
                                       {"ignore-case", 'i'},
                                       {"include", include_option},
                                       {"invert-match", 'v'},
                                       {"label", label_option},
                                       {"line-number", 'n'},
                                       {"line-regexp", 'x'},
                                       {"max-count", 'm'},
                                       {"no-filename", 'h'},
                                       {"no-messages", 's'},
                                       {"null", 'Z'},
                                       {"null-data", 'z'},
                                       {"only-matching", 'o'},
                                       {"quiet", 'q'},
                                       {"recursive", 'r'},
                                       {"regexp", 'e'},
                                       {"silent", 'q'},
                                       {"text", 'a'},
                                       {"with-filename", 'H'},
                                       {"word-regexp", 'w'}};

bool set_flag(Request& request, char letter) {
  const auto report = [&](Report kind) { request.report = std::max(request.report, kind); };
  switch (letter) {
    case 'i': request.pattern_options.ignore_case = true; break;
    case 'v': request.inverts = true; break;
    case 'n': request.shows_numbers = true; break;
    case 'h':
    case 'H': request.shows_names = letter == 'H'; break;
    case 'o': report(Report::matches); break;
    case 'c': report(Report::count); break;
    case 'l':
    case 'L':
      report(Report::name);
      request.names_unmatched = letter == 'L';
      break;
    case 'q': report(Report::nothing); break;
    case 'R': request.follows_links = true; [[fallthrough]];
    case 'r': request.recurses = true; break;
    case 's': request.hides_messages = true; break;
    case 'z': request.line_end = '\0'; break;
    case 'Z': request.ends_names_with_nul = true; break;
    case 'a':
    case 'I': break;  // These concern binary files, which are declined.
    default: return false;
  }
  return true;
}

class RequestReader {
 public:
  RequestReader(Host& host, Request& request) : host_(host), request_(request) {}

  const char* take(char letter, std::string_view value) {
    switch (letter) {
      case 'E': return set_syntax(regex::Syntax::extended);
      case 'F': return set_syntax(regex::Syntax::fixed);
      case 'G': return set_syntax(regex::Syntax::basic);
      case 'w': return set_extent(regex::Extent::whole_word);
      case 'x': return set_extent(regex::Extent::whole_text);
      case 'A':
      case 'B':
      case 'C':
      case 'm': return set_count(letter, value);
      case 'e': request_.patterns.append(value) += '\n'; return nullptr;
      case 'f': return add_pattern_file(value);
      case label_option: request_.label = value; return nullptr;
      case color_option:
        return value == "never" || (value == "auto" && !is_terminal(host_, 1)) ? nullptr : "colour";
      case include_option:
      case exclude_option:
      case exclude_dir_option:
        request_.name_rules.push_back(
            {value, letter == include_option, letter == exclude_dir_option});
        return nullptr;
      default: return set_flag(request_, letter) ? nullptr : unknown_option.declined;
    }
  }

  void finish() {
    if (!request_.lines_before) request_.lines_before = lines_around_;
    if (!request_.lines_after) request_.lines_after = lines_around_;
  }

 private:
  static constexpr const char* conflict = "conflicting options";

  const char* set_syntax(regex::Syntax syntax) {
    const bool differs = std::exchange(request_.pattern_options.syntax, syntax) != syntax;
    return std::exchange(has_syntax_, true) && differs ? conflict : nullptr;
  }

  const char* set_extent(regex::Extent extent) {
    const regex::Extent earlier = std::exchange(request_.pattern_options.extent, extent);
    return earlier == regex::Extent::anywhere ? nullptr : conflict;
  }

  const char* set_count(char letter, std::string_view value) {
    const std::optional<std::size_t> count = parse_count(value);
    if (!count || (letter == 'm' && *count == 0)) return "unusual count";
    if (letter == 'A') request_.lines_after = count;
    if (letter == 'B') request_.lines_before = count;
    if (letter == 'C') lines_around_ = count;
    if (letter == 'm') request_.most_selected = *count;
    return nullptr;
  }

  const char* add_pattern_file(std::string_view path) {
    if (path == "-") return "patterns on standard input";
    Input file;
    if (const char* reason = file.load(host_, path, most_pattern_bytes)) return reason;
    if (file.bytes().empty() || has_nul(file.bytes())) return "empty or binary patterns";
    request_.patterns += file.bytes();
    if (!file.bytes().ends_with('\n')) request_.patterns += '\n';
    return nullptr;
  }

  Host& host_;
  Request& request_;
  std::optional<std::size_t> lines_around_;
  bool has_syntax_ = false;
};

}  // namespace

const char* Request::read(Host& host, Options& options) {
  RequestReader reader(host, *this);
  while (const char letter = options.next()) {
    if (const char* reason = reader.take(letter, options.value())) return reason;
  }
  reader.finish();
  operands = options.operands();
  if (patterns.empty()) {
    if (operands.empty()) return "no pattern";
    patterns.append(operands.front()) += '\n';
    operands = operands.subspan(1);
  }
  return patterns.size() > most_pattern_bytes ? "long pattern" : nullptr;
}

Options options_of(Host& host, Arguments arguments) {
  return {host, arguments, letters, long_options};
}

}  // namespace spry::utilities::grep
