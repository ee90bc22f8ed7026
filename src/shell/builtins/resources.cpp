// ulimit and times.

#include "shell/builtins/resources.hpp"

#include <cerrno>
#include <charconv>
#include <string>

#include "shell/builtins/all.hpp"
#include "shell/builtins/support.hpp"
#include "sys/error.hpp"

namespace spry::builtins {
namespace {

struct Resource {
  char letter;
  int id;
  unsigned unit;
  char label[22];
};

constexpr Resource resources[] = {
    {'t', RLIMIT_CPU, 1, "time(seconds)"},
    {'f', RLIMIT_FSIZE, 512, "file(blocks)"},
    {'d', RLIMIT_DATA, 1024, "data(kbytes)"},
    {'s', RLIMIT_STACK, 1024, "stack(kbytes)"},
    {'c', RLIMIT_CORE, 512, "coredump(blocks)"},
    {'m', RLIMIT_RSS, 1024, "memory(kbytes)"},
    {'l', RLIMIT_MEMLOCK, 1024, "locked memory(kbytes)"},
    {'p', RLIMIT_NPROC, 1, "process"},
    {'n', RLIMIT_NOFILE, 1, "nofiles"},
    {'v', RLIMIT_AS, 1024, "vmemory(kbytes)"},
    {'w', RLIMIT_LOCKS, 1, "locks"},
    {'r', RLIMIT_RTPRIO, 1, "rtprio"},
};

const Resource& resource_for(char letter) {
  const Resource* resource = resources;
  while (resource->letter != (letter == 'u' ? 'p' : letter)) ++resource;
  return *resource;
}

enum class Which : std::uint8_t { both, soft, hard };

void show_limit(Context& context, const Resource& resource, Which which) {
  const rlimit limit = limits_of(resource.id);
  print_limit(context, which == Which::hard ? limit.rlim_max : limit.rlim_cur, resource.unit);
}

int set_limit(Context& context, const Resource& resource, std::string_view text, Which which) {
  const auto value = parse_limit(text, resource.unit);
  if (!value) return fail(context, {"bad number: ", text});
  rlimit limit = limits_of(resource.id);
  if (which != Which::hard) limit.rlim_cur = *value;
  if (which != Which::soft) limit.rlim_max = *value;
  const int error = change_limits(context, resource.id, limit);
  return error == 0 ? 0 : fail(context, {"error setting limit (", sys::error_text(error), ")"});
}

void show_time(Context& context, const timeval& time, std::string_view after) {
  const Decimal padded_fraction(1'000'000 + time.tv_usec);
  print(context,
        {Decimal(time.tv_sec / 60), "m", Decimal(time.tv_sec % 60), ".",
         padded_fraction.view().substr(1, context.state.rules->digits_of_times), "s", after});
}

}  // namespace

rlimit limits_of(int resource) {
  rlimit limits{};
  getrlimit(static_cast<decltype(RLIMIT_CPU)>(resource), &limits);
  return limits;
}

int change_limits(Context& context, int resource, const rlimit& limits) {
  context.evaluator.detach("ulimit");
  return setrlimit(static_cast<decltype(RLIMIT_CPU)>(resource), &limits) == 0 ? 0 : errno;
}

std::optional<rlim_t> parse_limit(std::string_view text, unsigned unit) {
  if (text == "unlimited") return RLIM_INFINITY;
  rlim_t value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || stop != text.end() || __builtin_mul_overflow(value, unit, &value)) {
    return std::nullopt;
  }
  return value;
}

void print_limit(Context& context, rlim_t value, unsigned unit) {
  print(context, {value == RLIM_INFINITY ? "unlimited" : std::to_string(value / unit), "\n"});
}

Result run_ulimit(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "HSatfdscmlpunvwr");
  Which which = Which::both;
  bool shows_all = false;
  char chosen = 'f';
  while (const char letter = options.next()) {
    switch (letter) {
      case 'S': which = Which::soft; break;
      case 'H': which = Which::hard; break;
      case 'a': shows_all = true; break;
      default: chosen = letter;
    }
  }
  if (options.failed()) return state::status_error;
  const Arguments operands = options.operands();
  if (operands.size() > (shows_all ? 0 : 1)) return fail(context, {"too many arguments"});
  if (!operands.empty()) return set_limit(context, resource_for(chosen), operands[0], which);
  if (!shows_all) {
    show_limit(context, resource_for(chosen), which);
    return 0;
  }
  for (const Resource& resource : resources) {
    print_padded(context, resource.label, sizeof resource.label);
    print(context, {"(-", {&resource.letter, 1}, ") "});
    show_limit(context, resource, which);
  }
  return 0;
}

Result run_times(Context& context, Arguments /*arguments*/) {
  context.evaluator.detach("times");
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    show_time(context, usage.ru_utime, " ");
    show_time(context, usage.ru_stime, "\n");
  }
  return 0;
}

}  // namespace spry::builtins
