// bash's `ulimit`.

#include <algorithm>
#include <cerrno>
#include <climits>
#include <vector>

#include "shell/builtins/all.hpp"
#include "shell/builtins/help.hpp"
#include "shell/builtins/resources.hpp"
#include "shell/builtins/support.hpp"
#include "sys/error.hpp"

namespace spry::builtins {
namespace {

constexpr int pipe_size = -1;  // It is listed with the limits, but is none.
constexpr unsigned in_blocks = 0;

struct NamedLimit {
  char letter;
  int id;
  unsigned unit;
  char label[28];
  char unit_name[15];
};

constexpr NamedLimit named_limits[] = {
    {'R', RLIMIT_RTTIME, 1, "real-time non-blocking time", "microseconds, "},
    {'c', RLIMIT_CORE, in_blocks, "core file size", "blocks, "},
    {'d', RLIMIT_DATA, 1024, "data seg size", "kbytes, "},
    {'e', RLIMIT_NICE, 1, "scheduling priority", ""},
    {'f', RLIMIT_FSIZE, in_blocks, "file size", "blocks, "},
    {'i', RLIMIT_SIGPENDING, 1, "pending signals", ""},
    {'l', RLIMIT_MEMLOCK, 1024, "max locked memory", "kbytes, "},
    {'m', RLIMIT_RSS, 1024, "max memory size", "kbytes, "},
    {'n', RLIMIT_NOFILE, 1, "open files", ""},
    {'p', pipe_size, 512, "pipe size", "512 bytes, "},
    {'q', RLIMIT_MSGQUEUE, 1, "POSIX message queues", "bytes, "},
    {'r', RLIMIT_RTPRIO, 1, "real-time priority", ""},
    {'s', RLIMIT_STACK, 1024, "stack size", "kbytes, "},
    {'t', RLIMIT_CPU, 1, "cpu time", "seconds, "},
    {'u', RLIMIT_NPROC, 1, "max user processes", ""},
    {'v', RLIMIT_AS, 1024, "virtual memory", "kbytes, "},
    {'x', RLIMIT_LOCKS, 1, "file locks", ""},
};

const NamedLimit* limit_for(char letter) {
  const NamedLimit* found = std::ranges::find(named_limits, letter, &NamedLimit::letter);
  return found != std::end(named_limits) ? found : nullptr;
}

/// Each option of a limit may be followed by a value for it.
struct LimitRequests {
  struct Request {
    const NamedLimit* limit;
    std::optional<std::string_view> value;
  };

  std::vector<Request> list;
  bool soft = false;
  bool hard = false;
  bool shows_all = false;
};

/// False after a report.
bool parse_limit_requests(Context& context, Arguments words, LimitRequests& requests) {
  const auto is_option = [](std::string_view word) { return word.size() > 1 && word[0] == '-'; };
  while (!words.empty() && is_option(words[0])) {
    const std::string_view word = std::exchange(words, words.subspan(1))[0];
    std::string_view letters = word.substr(1);
    if (letters == "-") break;
    while (!letters.empty()) {
      const char letter = letters[0];
      letters.remove_prefix(1);
      if (letter == 'S' || letter == 'H' || letter == 'a') {
        (letter == 'S' ? requests.soft : letter == 'H' ? requests.hard : requests.shows_all) = true;
        continue;
      }
      auto& request = requests.list.emplace_back(LimitRequests::Request{limit_for(letter), {}});
      if (request.limit == nullptr) {
        refuse_option(context, word, std::string{'-', letter});
        return false;
      }
      if (!letters.empty()) {
        request.value = std::exchange(letters, {});
      } else if (!words.empty() && !is_option(words[0])) {
        request.value = words[0];
        words = words.subspan(1);
      }
    }
  }
  if (requests.list.empty()) requests.list.push_back({limit_for('f'), {}});
  if (!words.empty() && !requests.list.back().value) requests.list.back().value = words[0];
  return true;
}

unsigned unit_of(const Context& context, const NamedLimit& limit) {
  return limit.unit != in_blocks ? limit.unit : context.state.rules->limit_block_size;
}

rlimit value_of(const NamedLimit& limit) {
  return limit.id == pipe_size ? rlimit{PIPE_BUF, PIPE_BUF} : limits_of(limit.id);
}

void show_named_limit(Context& context, const NamedLimit& limit, bool hard, bool with_label) {
  if (with_label) {
    constexpr std::size_t label_width = 20;
    constexpr std::size_t option_width = 20;
    const std::string option = concatenate({"(", limit.unit_name, "-", {&limit.letter, 1}, ") "});
    print_padded(context, limit.label, label_width);
    print_padded(context, " ", option_width + 1 - std::min(option.size(), option_width));
    print(context, {option});
  }
  print_limit(context, hard ? value_of(limit).rlim_max : value_of(limit).rlim_cur,
              unit_of(context, limit));
}

/// False after a report.
bool set_named_limit(Context& context, const NamedLimit& limit, std::string_view text,
                     const LimitRequests& requests) {
  rlimit both = value_of(limit);
  const std::optional<rlim_t> value = text == "hard"   ? both.rlim_max
                                      : text == "soft" ? both.rlim_cur
                                                       : parse_limit(text, unit_of(context, limit));
  if (!value) {
    const bool is_number = !text.empty() && std::ranges::all_of(text, is_digit);
    context.complain({text, is_number ? ": limit out of range" : ": invalid number"});
    return false;
  }
  if (requests.soft || !requests.hard) both.rlim_cur = *value;
  if (requests.hard || !requests.soft) both.rlim_max = *value;
  const int error = limit.id == pipe_size ? EINVAL : change_limits(context, limit.id, both);
  if (error != 0)
    context.complain({limit.label, ": cannot modify limit: ", sys::error_text(error)});
  return error == 0;
}

}  // namespace

Result run_bash_ulimit(Context& context, Arguments arguments) {
  LimitRequests requests;
  if (!parse_limit_requests(context, arguments.subspan(1), requests)) return state::status_error;
  const bool shows_hard = requests.hard && !requests.soft;
  if (requests.shows_all) {
    for (const NamedLimit& limit : named_limits) show_named_limit(context, limit, shows_hard, true);
    return 0;
  }
  for (const auto& [limit, value] : requests.list) {
    if (!value) show_named_limit(context, *limit, shows_hard, requests.list.size() > 1);
    if (value && !set_named_limit(context, *limit, *value, requests)) return 1;
  }
  return 0;
}

}  // namespace spry::builtins
