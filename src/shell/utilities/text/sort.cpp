#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/c_locale.hpp"
#include "shell/utilities/text/filter.hpp"
#include "shell/utilities/text/sort_order.hpp"

namespace spry::utilities {
namespace {

constexpr std::size_t largest_sort_input = std::size_t{64} << 10;
constexpr std::size_t most_lines = 4096;
constexpr std::size_t most_keys = 8;

constexpr WriteFailure write_failure = {
    .status = 2, .message = "fflush failed: 'standard output'", .repeats_on_close = true};

struct SortRequest {
  SortOrder order;
  bool is_unique = false;
  bool only_checks = false;
};

struct Line {
  std::string_view text;
  std::size_t number;
};

const char* read_options(Options& options, SortRequest& request) {
  SortOrder& order = request.order;
  SortKey flags;
  for (char letter = options.next(); letter != Options::end; letter = options.next()) {
    switch (letter) {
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
  return request.only_checks && options.operands().size() > 1 ? "usage error" : nullptr;
}

bool orders_as_c(Host& host, const SortOrder& order, std::string_view text) {
  if (!collates_as_c(host, text)) return false;
  if (order.keys.empty()) return true;
  const Locale numeric = locale_of(host, Category::numeric);
  // Where char is signed, the real sort takes byte 128 for the C locale's lack of a separator.
  return (numeric == Locale::c || numeric == Locale::c_utf8) && reads_as_c(host, text) &&
         text.find('\x80') == std::string_view::npos &&
         matches_as_c(host, regex::LocaleUse::alphabet);
}

const Line* find_disorder(const SortRequest& request, std::span<const Line> lines) {
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const int order = request.order.compare(lines[i - 1].text, lines[i].text);
    if (order > 0 || (order == 0 && request.is_unique)) return &lines[i];
  }
  return nullptr;
}

Buffer sorted(const SortRequest& request, std::vector<Line>& lines) {
  std::sort(lines.begin(), lines.end(), [&](const Line& left, const Line& right) {
    const int order = request.order.compare(left.text, right.text);
    return order != 0 ? order < 0 : left.number < right.number;
  });
  Buffer output;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i == 0 || !request.is_unique ||
        request.order.compare(lines[i - 1].text, lines[i].text) != 0)
      append_line(output, lines[i].text);
  }
  return output;
}

}  // namespace

Outcome run_sort(Host& host, Arguments arguments) {
  Options options(host, arguments, "bcfk:nrst:u");
  SortRequest request;
  if (const char* reason = read_options(options, request)) return decline(reason);
  Filter filter(host, arguments);
  // The real one finds each line's first key only once.
  const std::size_t limit = largest_sort_input / (1 + 3 * request.order.keys.size());
  if (const char* reason = filter.load(options.operands(), limit)) return decline(reason);
  std::vector<Line> lines;
  for (const Input& input : filter.inputs()) {
    if (has_nul(input.bytes())) return decline("binary input");
    if (!orders_as_c(host, request.order, input.bytes())) return decline("locale");
    for (std::string_view rest = input.bytes(); !rest.empty();) {
      if (lines.size() == most_lines) return decline("large input");
      lines.push_back({take_line(rest), lines.size() + 1});
    }
  }
  if (!request.only_checks) return filter.finish(sorted(request, lines).view(), 0, write_failure);

  const Line* disorder = find_disorder(request, lines);
  if (disorder == nullptr) return filter.finish({});
  // It stops after the bufferful that holds the line, and each line takes 32 bytes more there.
  if (lines.size() > most_lines / 4) return decline("may leave input unread");
  if (may_translate_messages(host)) return decline("locale");
  const Outcome outcome = filter.finish({}, 1);
  if (outcome.declined != nullptr) return outcome;
  const std::string_view name = options.operands().empty() ? "-" : options.operands()[0];
  const Decimal number(static_cast<std::int64_t>(disorder->number));
  const std::string_view program = host.model.bare_name == BareName::always ? "sort" : arguments[0];
  host.write(2,
             concatenate({program, ": ", name, ":", number, ": disorder: ", disorder->text, "\n"}));
  return outcome;
}

}  // namespace spry::utilities
