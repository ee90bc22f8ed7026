#include <sys/wait.h>

#include <algorithm>

#include "base/text.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/running/xargs_items.hpp"
#include "shell/utilities/support/input.hpp"
#include "shell/utilities/support/launcher.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/text/c_locale.hpp"

namespace spry::utilities {
namespace xargs {
namespace {

constexpr LongOption long_options[] = {{"null", '0'},
                                       {"no-run-if-empty", 'r'},
                                       {"delimiter", 'd'},
                                       {"max-args", 'n'},
                                       {"max-procs", 'P'}};
constexpr std::string_view default_command[] = {"echo"};
constexpr std::size_t most_input = std::size_t{256} * 1024;

enum Status : std::uint8_t { command_failed = 123, command_gave_up = 124, command_killed = 125 };

struct Request {
  Arguments command;
  std::optional<char> delimiter;
  std::string_view marker;  // Of -I.
  char grouping = '\0';     // Which of -n, -L and -I was given.
  std::int64_t count = 0;   // Of -n or -L.
  bool skips_empty = false;
};

std::optional<char> parse_delimiter(std::string_view text) {
  if (text.size() == 1 && static_cast<unsigned char>(text[0]) < 0x80) return text[0];
  if (text == "\\n") return '\n';
  if (text == "\\t") return '\t';
  if (text == "\\0") return '\0';
  return std::nullopt;
}

/// Any two of -n, -L and -I draw a warning, except for -n1 after -I.
bool take_grouping(Request& request, char option, std::string_view value) {
  if (request.grouping == 'I' && option == 'n' && value == "1") return true;
  if (std::exchange(request.grouping, option) != '\0') return false;
  if (option != 'I') return parse_canonical(value, request.count) && request.count > 0;
  request.marker = value;
  return !value.empty();
}

bool take_option(Request& request, char option, std::string_view value) {
  switch (option) {
    case '0': request.delimiter = '\0'; return true;
    case 'd': return (request.delimiter = parse_delimiter(value)).has_value();
    case 'r': request.skips_empty = true; return true;
    case 'P': return value == "1";
    case 'n':
    case 'L':
    case 'I': return take_grouping(request, option, value);
    default: return false;
  }
}

/// The commands to run, as runs of the items.
class Batches {
 public:
  Batches(const Request& request, const Items& items) : request_(request), items_(items) {}

  /// False if a command would be too long, and xargs would say so.
  bool plan() { return request_.grouping == 'I' ? plan_one_each() : plan_runs(); }

  std::size_t size() const { return ends_.size(); }

  /// Valid until the next call.
  Arguments command(std::size_t index) {
    words_.assign(request_.command.begin(), request_.command.end());
    if (request_.grouping == 'I') {
      replaced_.resize(words_.size());
      for (std::size_t i = 1; i < words_.size(); ++i) {
        words_[i] = replaced_[i] = with_replaced(words_[i], request_.marker, items_[index].text);
      }
      return words_;
    }
    for (std::size_t i = index == 0 ? 0 : ends_[index - 1]; i < ends_[index]; ++i) {
      words_.emplace_back(items_[i].text);
    }
    return words_;
  }

 private:
  static constexpr std::size_t surely_short = Launcher::longest_command / 2;

  bool plan_one_each() {
    std::size_t longest = 0;
    for (const Item& item : items_) longest = std::max(longest, item.text.size());
    std::size_t size = command_size(request_.command) + longest;
    for (const std::string_view word : request_.command) {
      const std::size_t removed = word.size() - with_replaced(word, request_.marker, "").size();
      size += removed / request_.marker.size() * longest;
    }
    ends_.resize(items_.size());
    return size < surely_short;
  }

  bool plan_runs() {
    const std::size_t initial = command_size(request_.command);
    std::size_t size = initial;
    std::int64_t counted = 0;
    for (std::size_t i = 0; i < items_.size(); ++i) {
      const std::size_t more = items_[i].text.size() + 1;
      if (initial + more >= surely_short) return false;
      size += more;
      if (size > Launcher::longest_command) {
        if (request_.grouping != '\0') return false;
        ends_.push_back(i);
        size = initial + more;
      }
      if ((request_.grouping == 'n' || items_[i].ends_line) && ++counted == request_.count) {
        ends_.push_back(i + 1);
        size = initial;
        counted = 0;
      }
    }
    if (size > initial || (ends_.empty() && !request_.skips_empty)) ends_.push_back(items_.size());
    return initial < surely_short;
  }

  const Request& request_;
  const Items& items_;
  std::vector<std::size_t> ends_;
  std::vector<std::string_view> words_;
  Strings replaced_;
};

int run_batches(Host& host, std::string_view program, Launcher& launcher, Batches& batches) {
  int status = 0;
  for (std::size_t i = 0; i < batches.size(); ++i) {
    const Arguments command = batches.command(i);
    const int ending = launcher.run(command);
    if (launcher.has_failed()) return WEXITSTATUS(ending);
    if (WIFSIGNALED(ending)) {
      report(host, program, {command[0], ": terminated by signal ", Decimal(WTERMSIG(ending))}, 0);
      return command_killed;
    }
    if (WEXITSTATUS(ending) == 255) {
      report(host, program, {command[0], ": exited with status 255; aborting"}, 0);
      return command_gave_up;
    }
    if (ending != 0) status = command_failed;
  }
  return status;
}

}  // namespace
}  // namespace xargs

Outcome run_xargs(Host& host, Arguments arguments) {
  Options options(host, arguments, "+0rd:n:I:L:P:", xargs::long_options);
  xargs::Request request;
  while (const char option = options.next()) {
    if (!xargs::take_option(request, option, options.value())) return unknown_option;
  }
  request.command = options.operands().empty() ? xargs::default_command : options.operands();
  if (request.grouping == 'I' && !reads_as_c(host, request.marker)) return decline("locale");
  Launcher launcher(host, arguments[0], environment_of(host),
                    {.reads_nothing = true, .quotes_name = false});
  if (const char* reason = launcher.prepare(request.command[0])) return decline(reason);
  Input input;
  if (const char* reason = input.load(host, "-", xargs::most_input)) return decline(reason);
  const std::optional<xargs::Items> items =
      request.delimiter ? xargs::split_at(input.bytes(), *request.delimiter)
                        : xargs::split_quoted(input.bytes(), request.grouping != 'I');
  if (!items) return would_fail;
  xargs::Batches batches(request, *items);
  if (!batches.plan()) return decline("too long for exec");
  input.consume(host);
  return {host.commit([&] { return xargs::run_batches(host, arguments[0], launcher, batches); })};
}

}  // namespace spry::utilities
