#include <fcntl.h>

#include <algorithm>
#include <climits>
#include <vector>

#include "base/text.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/text/c_locale.hpp"
#include "shell/utilities/text/filter.hpp"
#include "shell/utilities/text/sort_order.hpp"
#include "sys/write.hpp"

namespace spry::utilities {
namespace {

constexpr std::size_t largest_sort_input = std::size_t{64} << 10;
constexpr std::size_t most_lines = 4096;
constexpr std::size_t most_keys = 12;

constexpr WriteFailure write_failure = {
    .status = 2, .message = "fflush failed: 'standard output'", .repeats_on_close = true};

constexpr LongOption sort_options[] = {
    {"field-separator", 't'}, {"ignore-case", 'f'},    {"key", 'k'},    {"numeric-sort", 'n'},
    {"output", 'o'},          {"reverse", 'r'},        {"stable", 's'}, {"unique", 'u'},
    {"version-sort", 'V'},    {"zero-terminated", 'z'}};

struct SortRequest {
  SortOrder order;
  std::optional<std::string_view> output_path;
  char line_end = '\n';
  bool is_unique = false;
  bool only_checks = false;
};

struct Line {
  std::string_view text;
  std::size_t number;
  const std::string_view* keys = nullptr;
};

const char* read_options(Options& options, SortRequest& request) {
  SortOrder& order = request.order;
  SortKey flags;
  for (char letter = options.next(); letter != Options::end; letter = options.next()) {
    switch (letter) {
      case 'b': flags.start.skips_blanks = flags.end.skips_blanks = true; break;
      case 'z': request.line_end = '\0'; break;
      case 'o':
        if (std::exchange(request.output_path, options.value())) return would_fail.declined;
        break;
      case 'c': request.only_checks = true; break;
      case 'u': request.is_unique = true; [[fallthrough]];
      case 's': order.breaks_ties = false; break;
      case 't':
        if (options.value().size() != 1 || order.separator) return "odd separator";
        order.separator = options.value()[0];
        break;
      case 'k': {
        const std::optional<SortKey> key = parse_sort_key(options.value());
        if (!key || order.keys.size() == most_keys) return "unsupported key";
        order.keys.push_back(*key);
        break;
      }
      default:
        if (!flags.set_flag(letter)) return "unknown option";
    }
  }
  order.inherit(flags);
  for (const std::string_view operand : options.operands()) {
    if (operand.starts_with('+')) return "obsolete form";
  }
  if (!request.only_checks) return nullptr;
  const bool is_plain =
      options.operands().size() < 2 && !request.output_path && request.line_end == '\n';
  return is_plain ? nullptr : "-c with other options";
}

const char* adapt_version_keys(Host& host, SortOrder& order) {
  for (SortKey& key : order.keys) {
    if (!key.is_version) continue;
    if (key.is_numeric || key.folds_case) return "unsupported key";
    if (host.has(quirk::sort_has_older_version_order)) return "this release has another order";
    if (host.has(quirk::sort_takes_name_for_suffix)) key.shortest_stem = 0;
  }
  return nullptr;
}

bool reads_numbers_as_c(Host& host, std::string_view text) {
  const Locale locale = locale_of(host, Category::numeric);
  if (locale == Locale::c || locale == Locale::c_utf8) return true;
  const std::string_view name = only_language_locale(host);
  return (name.starts_with("en_US") || name.starts_with("en_GB")) && text.find(',') == text.npos;
}

bool finds_keys_as_c(Host& host, const SortOrder& order, std::string_view text) {
  if (order.keys.empty()) return true;
  if (std::ranges::any_of(order.keys, &SortKey::is_numeric) && !reads_numbers_as_c(host, text)) {
    return false;
  }
  // Where char is signed, the real sort takes byte 128 for the C locale's lack of a separator.
  return reads_as_c(host, text) && text.find('\x80') == std::string_view::npos &&
         matches_as_c(host, regex::LocaleUse::alphabet);
}

/// The input's lines, with what they are compared by.
class SortInput {
 public:
  SortInput(Host& host, const SortRequest& request)
      : host_(host), request_(request), collator_(host) {}

  /// The real one compares texts without making keys for them.
  std::size_t limit() const {
    const std::size_t keys = request_.order.keys.size();
    return largest_sort_input / (collator_.orders_by_bytes() ? 1 + 3 * keys : 8 * (1 + keys));
  }

  /// Returns null, or the reason to decline.
  const char* add(std::string_view text) {
    if (request_.line_end != '\0' && has_nul(text)) return "binary input";
    if (!collator_.knows(text) || !finds_keys_as_c(host_, request_.order, text)) return "locale";
    while (!text.empty()) {
      if (lines_.size() == most_lines) return "large input";
      lines_.push_back({take_line(text, request_.line_end), lines_.size() + 1});
    }
    return nullptr;
  }

  std::vector<Line>& prepared_lines() {
    keys_.reserve(lines_.size() * request_.order.width());
    for (Line& line : lines_) {
      line.keys = keys_.data() + keys_.size();
      request_.order.prepare(line.text, collator_, arena_, keys_);
    }
    return lines_;
  }

 private:
  Host& host_;
  const SortRequest& request_;
  Collator collator_;
  Arena arena_;
  std::vector<Line> lines_;
  std::vector<std::string_view> keys_;
};

const Line* find_disorder(const SortRequest& request, std::span<const Line> lines) {
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const int order = request.order.compare(lines[i - 1].keys, lines[i].keys);
    if (order > 0 || (order == 0 && request.is_unique)) return &lines[i];
  }
  return nullptr;
}

Buffer sorted(const SortRequest& request, std::vector<Line>& lines) {
  std::sort(lines.begin(), lines.end(), [&](const Line& left, const Line& right) {
    const int order = request.order.compare(left.keys, right.keys);
    return order != 0 ? order < 0 : left.number < right.number;
  });
  Buffer output;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i == 0 || !request.is_unique ||
        request.order.compare(lines[i - 1].keys, lines[i].keys) != 0)
      append_line(output, lines[i].text, request.line_end);
  }
  return output;
}

Outcome check_order(Host& host, Arguments arguments, Arguments operands, const SortRequest& request,
                    std::span<const Line> lines, Filter& filter) {
  const Line* disorder = find_disorder(request, lines);
  if (disorder == nullptr) return filter.finish({});
  // It stops after the bufferful that holds the line, and each line takes 32 bytes more there.
  if (lines.size() > most_lines / 4) return decline("may leave input unread");
  if (may_translate_messages(host)) return decline("locale");
  const Outcome outcome = filter.finish({}, 1);
  if (outcome.declined != nullptr) return outcome;
  const std::string_view name = operands.empty() ? "-" : operands[0];
  const Decimal number(static_cast<std::int64_t>(disorder->number));
  const std::string_view program = host.model.bare_name == BareName::always ? "sort" : arguments[0];
  host.write(2,
             concatenate({program, ": ", name, ":", number, ": disorder: ", disorder->text, "\n"}));
  return outcome;
}

Outcome write_sorted(Host& host, Arguments arguments, std::string_view path, std::string_view text,
                     Filter& filter) {
  const Operand target = Surveyor(host).follow(path);
  if (path.ends_with('/') || !(target.is_missing() || target.is_file())) return doubtful_operand;
  for (const Input& input : filter.inputs()) {
    const bool is_shared = input.is_standard_input() && target.is_file() &&
                           is_same_file(input.status(), target.status);
    if (is_shared) return decline("input is also output");
  }
  if (is_closed(host, 1) || is_closed(host, 2)) return decline("closed output");
  if (is_file_size_limited()) return decline("file size limit");
  if (!host.begin_changes()) return decline("it changes a file");
  constexpr int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  File file = File::from_call(openat(host.directory(), path.data(), flags, 0666));
  if (!file) return would_fail;
  const int write_error = sys::write_all(file.descriptor(), text);
  const int close_error = file.close();
  if (write_error != 0) {
    const char* step = text.size() < PIPE_BUF ? "fflush failed: " : "write failed: ";
    report(host, arguments[0], {step, quoted_if_needed(host, path)}, write_error);
  }
  const bool has_failed = write_error != 0 || close_error != 0;
  if (has_failed) report(host, arguments[0], {"write error"}, close_error);
  return filter.finish({}, has_failed ? write_failure.status : 0);
}

}  // namespace

Outcome run_sort(Host& host, Arguments arguments) {
  Options options(host, arguments, "bcfk:no:rst:uVz", sort_options);
  SortRequest request;
  if (const char* reason = read_options(options, request)) return decline(reason);
  if (const char* reason = adapt_version_keys(host, request.order)) return decline(reason);
  Filter filter(host, arguments);
  SortInput sort_input(host, request);
  if (const char* reason = filter.load(options.operands(), sort_input.limit())) {
    if (request.only_checks || request.output_path) return decline(reason);
    return filter.fail_to_load(reason, {2, "cannot read: "});
  }
  for (const Input& input : filter.inputs()) {
    if (const char* reason = sort_input.add(input.bytes())) return decline(reason);
  }
  std::vector<Line>& lines = sort_input.prepared_lines();
  if (request.only_checks)
    return check_order(host, arguments, options.operands(), request, lines, filter);
  const Buffer output = sorted(request, lines);
  if (!request.output_path) return filter.finish(output.view(), 0, write_failure);
  return write_sorted(host, arguments, *request.output_path, output.view(), filter);
}

}  // namespace spry::utilities
