#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/filter.hpp"

namespace spry::utilities {
namespace {

constexpr std::size_t stdio_block = 8192;

constexpr LongOption head_tail_options[] = {{"bytes", 'c'}, {"lines", 'n'}};

constexpr MissingFile unopened = {1, "cannot open ", " for reading", always_quoted};

struct Portion {
  std::size_t count = 10;
  bool in_bytes = false;
  bool from_start = false;  // The count was written with a plus sign.
  bool from_end = false;    // With a minus sign.
};

/// Reads the options that head and tail share, and loads the input.
const char* prepare(Host& host, Arguments arguments, Portion& portion, Filter& filter) {
  if (arguments.size() > 1 && arguments[1].starts_with('+')) return "obsolete form";
  if (arguments.size() > 1 && arguments[1].starts_with('-')) {
    if (const std::optional<std::size_t> count = parse_count(arguments[1].substr(1))) {
      portion.count = *count;
      const Arguments operands = arguments.subspan(2);
      const bool has_option = !operands.empty() && operands[0].size() > 1 && operands[0][0] == '-';
      return has_option ? "obsolete form" : filter.load_one(operands);
    }
  }
  Options options(host, arguments, "c:n:", head_tail_options);
  for (char letter = options.next(); letter != Options::end; letter = options.next()) {
    if (letter == Options::unknown || portion.from_start || portion.from_end)
      return "unknown option";
    portion.in_bytes = letter == 'c';
    portion.from_start = options.value().starts_with('+');
    portion.from_end = options.value().starts_with('-');
    const std::optional<std::size_t> count =
        parse_count(options.value().substr(portion.from_start || portion.from_end ? 1 : 0));
    if (!count) return "unsupported count";
    portion.count = *count;
  }
  // Under older standards `tail -c 5` names a file.
  if (host.environment("_POSIX2_VERSION") != nullptr) return "_POSIX2_VERSION";
  return filter.load_one(options.operands());
}

/// The size of the first `count` lines or bytes.
std::size_t front_size(std::string_view text, std::size_t count, bool in_bytes) {
  if (in_bytes) return std::min(count, text.size());
  std::string_view rest = text;
  for (; count > 0 && !rest.empty(); --count) take_line(rest);
  return text.size() - rest.size();
}

std::size_t back_size(std::string_view text, std::size_t count, bool in_bytes) {
  if (in_bytes) return std::min(count, text.size());
  std::size_t start = text.size();
  for (; count > 0 && start > 0; --count) start = text.substr(0, start - 1).rfind('\n') + 1;
  return text.size() - start;
}

}  // namespace

Outcome run_head(Host& host, Arguments arguments) {
  Portion portion;
  Filter filter(host, arguments);
  if (const char* reason = prepare(host, arguments, portion, filter))
    return filter.fail_to_load(reason, unopened);
  if (portion.from_end) {
    const Input& input = filter.inputs().front();
    if (input.is_standard_input() && input.is_regular_file())
      return decline("may leave input unread");
    const std::string_view text = input.bytes();
    if (portion.count == 0) return decline("count of zero");
    return filter.finish(
        text.substr(0, text.size() - back_size(text, portion.count, portion.in_bytes)));
  }
  const std::size_t size = front_size(filter.only_text(), portion.count, portion.in_bytes);
  filter.stop_reading(filter.inputs().front(), size, portion.in_bytes ? 1 : stdio_block);
  return filter.finish(filter.only_text().substr(0, size));
}

Outcome run_tail(Host& host, Arguments arguments) {
  Portion portion;
  Filter filter(host, arguments);
  if (const char* reason = prepare(host, arguments, portion, filter))
    return filter.fail_to_load(reason, unopened);
  // Versions differ on whether they read anything then.
  if (portion.count == 0) return decline("count of zero");
  const std::string_view text = filter.only_text();
  const std::size_t start = portion.from_start
                                ? front_size(text, portion.count - 1, portion.in_bytes)
                                : text.size() - back_size(text, portion.count, portion.in_bytes);
  if (host.has(quirk::tail_loses_lines_of_large_file) && text.size() > stdio_block &&
      filter.inputs().front().is_regular_file()) {
    return decline("this release has a fault");
  }
  // The real one seeks past the end of a file.
  if (portion.from_start && portion.in_bytes && start == text.size()) return decline("short input");
  return filter.finish(text.substr(start));
}

}  // namespace spry::utilities
