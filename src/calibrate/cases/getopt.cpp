#include "calibrate/cases/generated.hpp"
#include "calibrate/cases/text_calls.hpp"

namespace spry::calibrate {
namespace {

Call getopt_call(Random& random) {
  const std::string letters =
      random.pick({"", "", "", "+", "-", ":", "+:"}) + std::string("ab:c::1");
  const char* names = "all,allow:,color:: dry-run,,";
  Call call = {random.pick<Words>({{"-o", letters, "--long", names, "--"},
                                   {"-n", "me", "-l", names, "-lx", "-qo" + letters, "--"},
                                   {"-u", "--longoptions", names, letters},
                                   {"-s", "bash", "-l", names, "--", letters}})};
  if (random.one_in(3)) {
    call.arguments.insert(call.arguments.begin(), "-a");
    call.arguments.emplace_back(random.pick({"-all", "-d", "-c", "-col=x", "-co", "-al", "-b=1"}));
  }
  for (std::size_t count = random.below(6); count > 0; --count) {
    call.arguments.emplace_back(random.pick({"-a", "-a1", "-bx", "-ab", "-c", "-acv", "--all",
                                             "--allow", "--allo=", "--color", "--col=it's", "--d",
                                             "--", "-", "", "a b", "é\n!\\", "''"}));
  }
  if (random.one_in(8)) call.environment = {"POSIXLY_CORRECT=1"};
  // It closes a copy of its output, which `fails_at_close` does not affect.
  call.sink = random.pick({Sink::file, Sink::file, Sink::file, Sink::null, Sink::broken_pipe});
  return call;
}

SPRY_CASES(getopt_agrees_on_generated_calls) {
  compare_generated(check, "getopt", 100, 0.75, getopt_call);
  expect_in_process(check, {}, {"getopt -T", "getopt ab: x -b y -a", "getopt -o h -- -h"});
}

SPRY_CASES(getopt_declines_errors) {
  expect_declined(check, {},
                  {"getopt", "getopt -l a", "getopt -o a -- -b", "getopt -o a: -- -a",
                   "getopt -o a -l ab,ac -- --a", "getopt -o a -l b -- --b=1", "getopt -l : a",
                   "getopt -a -o a -l bc,bd -- -b", "getopt -s csh a", "getopt W; -W", "getopt +a",
                   "getopt -V"});
  check.expect_declined({{"getopt", "a"}, "", {}, {"GETOPT_COMPATIBLE="}});
  check.expect_declined({.arguments = {"getopt", "a"}, .sink = Sink::full});
}

}  // namespace
}  // namespace spry::calibrate
