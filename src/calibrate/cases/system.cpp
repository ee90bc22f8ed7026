// The utilities that describe the machine, the user and the terminal.

#include "calibrate/cases/generated.hpp"

namespace spry::calibrate {
namespace {

SPRY_CASES(id_and_whoami_agree_with_gnu) {
  compare_generated(check, "id", 40, 0, [](Random& random) {
    return Call{
        words(random.pick({"", "-un", "-n -g", "-G", "-Gn", "-ru", "--user --name", "-ug"}))};
  });
  compare_generated(check, "whoami", 15, 0, [](Random&) { return Call{}; });
  expect_in_process(check, {}, {"id -u", "id -gr", "id -G"});
  expect_declined(check, {}, {"id -n", "id -u root", "id -Z", "whoami x"});
}

SPRY_CASES(nproc_agrees_with_gnu) {
  compare_generated(check, "nproc", 20, 0.1, [](Random& random) {
    return Call{{},
                "",
                {},
                {random.pick({"A=", "A=", "OMP_NUM_THREADS=3", "OMP_NUM_THREADS=700",
                              "OMP_NUM_THREADS=0", "OMP_THREAD_LIMIT=1"})}};
  });
  expect_declined(check, {}, {"nproc --all", "nproc x"});
}

SPRY_CASES(pwd_and_tty_agree_with_gnu) {
  compare_generated(check, "pwd", 15, 1, [](Random& random) {
    return Call{words(random.pick({"", "-P"})), "", {}, {"PWD=/"}};
  });
  compare_generated(check, "tty", 25, 0.3, [](Random& random) {
    Call call = {words(random.pick({"", "-s"})), "left alone"};
    call.source = random.pick({Source::pipe, Source::file, Source::terminal});
    return call;
  });
  expect_declined(check, {{}, "", {}, {"POSIXLY_CORRECT="}}, {"pwd", "pwd -L", "tty x"});
}

SPRY_CASES(hostname_agrees_with_debians) {
  compare_generated(check, "hostname", 20, 1, [](Random& random) {
    return Call{words(random.pick({"", "-s", "--short"}))};
  });
  expect_declined(check, {}, {"hostname -f", "hostname -s -V"});
}

SPRY_CASES(tput_agrees_with_ncurses) {
  compare_generated(check, "tput", 150, 0.1, [](Random& random) {
    Call call = {
        {random.pick({"blink", "bold", "civis", "cnorm", "colors", "cols", "cols", "cr",
                      "cuu1",  "dim",  "ed",    "el",    "lines",  "op",   "rc",   "rev",
                      "ritm",  "rmso", "rmul",  "sc",    "sgr0",   "sitm", "smso", "smul"})}};
    if (random.one_in(3)) {
      call.arguments = {random.pick({"setaf", "setab"}),
                        std::to_string(random.below(random.pick({9U, 18U, 300U})))};
    }
    call.environment = {
        std::string("TERM=") +
            random.pick({"", "dumb", "xterm", "xterm-256color", "xterm-256color", "linux", "vt100",
                         "screen", "tmux-256color", "rxvt-unicode", "ansi", "none"}),
        random.pick({"A=", "A=", "HOME=/", "COLUMNS=33", "LINES=7", "COLUMNS=x", "LINES=0"})};
    call.source = random.pick({Source::pipe, Source::pipe, Source::terminal});
    return call;
  });
  expect_in_process(check, {}, {"tput cols", "tput setaf 1"});
  expect_declined(
      check, {{}, "", {}, {"TERM=xterm"}},
      {"tput", "tput reset", "tput bold bold", "tput setaf", "tput setaf 010", "tput -S"});
  expect_declined(check, {{}, "", {}, {"TERM=xterm", "TERMINFO=/"}}, {"tput bold"});
}

}  // namespace
}  // namespace spry::calibrate
