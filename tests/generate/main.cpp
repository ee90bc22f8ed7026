// Runs random scripts with the shell's shortcuts, without them and under dash or bash, and shrinks
// each script whose output, status or files differ.

#include <getopt.h>

#include <array>
#include <charconv>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <vector>

#include "generator.hpp"
#include "sandbox.hpp"

namespace spry::generate {
namespace {

constexpr const char* usage = R"(usage: compare-scripts [OPTION...] SHELL
  --seed N      the first script's seed (1)
  --count N     how many scripts (1000)
  --budget N    a script's most processes: a fork counts 1 and a program 3 (8)
  --sweep N     also force a detach at each of the steps 1 to N (needs the test hooks)
  --bash        in bash's dialect, through the link spry-bash beside SHELL; the peer is bash
  --favour TEXT make the forms that hold TEXT ten times as likely; may be repeated
  --peer PATH   the other shell (/usr/bin/dash); empty for none
  --failures N  stop after this many (1)
  --sanitized   the shell is built with ASan
  --print       print the scripts instead
)";

struct Options {
  int seed = 1;
  int count = 1000;
  int budget = 8;
  int sweep = 0;
  int failures = 1;
  bool sanitized = false;
  bool print = false;
  bool is_bash = false;
  Grammar grammar = posix_grammar();
  std::optional<std::string> peer;
  std::string shell;
};

int number(const char* text) {
  int value = 0;
  const char* end = text + strlen(text);
  const auto result = std::from_chars(text, end, value);
  if (result.ec != std::errc() || result.ptr != end || value < 0) {
    throw std::invalid_argument(std::string(text) + ": not a number");
  }
  return value;
}

std::string absolute(const char* path) {
  std::array<char, PATH_MAX> resolved = {};
  if (realpath(path, resolved.data()) == nullptr) {
    throw std::invalid_argument(std::string(path) + ": " + strerror(errno));
  }
  return resolved.data();
}

void favour(Grammar& grammar, std::string_view text) {
  bool is_found = false;
  for (std::vector<Form>* forms : {&grammar.statements, &grammar.words}) {
    for (Form& form : *forms) {
      if (form.text.find(text) == std::string_view::npos) continue;
      form.weight *= 10;
      is_found = true;
    }
  }
  if (!is_found) throw std::invalid_argument(std::string(text) + ": in no form");
}

Options parse_options(int argc, char** argv) {
  constexpr option known[] = {{"seed", 1, nullptr, 's'},
                              {"count", 1, nullptr, 'c'},
                              {"budget", 1, nullptr, 'b'},
                              {"sweep", 1, nullptr, 'w'},
                              {"peer", 1, nullptr, 'p'},
                              {"failures", 1, nullptr, 'f'},
                              {"sanitized", 0, nullptr, 'z'},
                              {"print", 0, nullptr, 'P'},
                              {"bash", 0, nullptr, 'B'},
                              {"favour", 1, nullptr, 'F'},
                              {}};
  Options options;
  std::vector<std::string_view> favoured;
  for (int letter = 0; (letter = getopt_long(argc, argv, "", known, nullptr)) != -1;) {
    switch (letter) {
      case 's': options.seed = number(optarg); break;
      case 'c': options.count = number(optarg); break;
      case 'b': options.budget = number(optarg); break;
      case 'w': options.sweep = number(optarg); break;
      case 'f': options.failures = number(optarg); break;
      case 'p': options.peer = *optarg != '\0' ? absolute(optarg) : ""; break;
      case 'z': options.sanitized = true; break;
      case 'B': options.is_bash = true; break;
      case 'F': favoured.emplace_back(optarg); break;
      case 'P': options.print = true; break;
      default: throw std::invalid_argument(usage);
    }
  }
  if (options.is_bash) options.grammar = bash_grammar();
  for (const std::string_view text : favoured) favour(options.grammar, text);
  if (options.print) return options;
  if (optind + 1 != argc) throw std::invalid_argument(usage);
  options.shell = absolute(argv[optind]) + (options.is_bash ? "-bash" : "");
  return options;
}

// Each of these is compared with the shell that has its shortcuts turned off.
std::vector<Shell> candidates(const Options& options) {
  std::vector<Shell> shells = {{options.shell, ""}};
  for (int step = 1; step <= options.sweep; ++step) {
    shells.push_back({options.shell, "SPRY_TEST_DETACH_AT=" + std::to_string(step)});
  }
  const std::string peer = options.peer.value_or(options.is_bash ? "/bin/bash" : "/usr/bin/dash");
  if (!peer.empty()) shells.push_back({peer, ""});
  return shells;
}

void print_outcome(const Shell& shell, const std::string& outcome) {
  printf("=== %s %s\n", shell.variable.c_str(), shell.path.c_str());
  fwrite(outcome.data(), 1, std::min<size_t>(outcome.size(), 4000), stdout);
}

// Returns whether all agree. If not, prints a small script on which two differ.
bool check(const Sandbox& sandbox, const Options& options, uint64_t seed) {
  const Shell plain = {options.shell, "SPRY_DISABLE=all"};
  List script = generate_script(options.grammar, seed, options.budget);
  sandbox.load(render(script));
  std::string expected = sandbox.run(plain);
  for (const Shell& shell : candidates(options)) {
    std::string got = sandbox.run(shell);
    if (got == expected) continue;
    shrink(script, [&](const std::string& text) {
      sandbox.load(text);
      const std::string one = sandbox.run(plain);
      const std::string other = sandbox.run(shell);
      if (one == other) return false;
      expected = one;
      got = other;
      return true;
    });
    printf("\n##### seed %s, shrunk\n%s", std::to_string(seed).c_str(), render(script).c_str());
    print_outcome(plain, expected);
    print_outcome(shell, got);
    fflush(stdout);
    return false;
  }
  return true;
}

int run(const Options& options) {
  auto seed = static_cast<uint64_t>(options.seed);
  if (options.print) {
    for (int i = 0; i < options.count; ++i) {
      puts(render(generate_script(options.grammar, seed++, options.budget)).c_str());
    }
    return 0;
  }
  const Sandbox sandbox(options.sanitized);
  int done = 0;
  int failed = 0;
  for (; done < options.count && failed < std::max(options.failures, 1); ++done) {
    if (!check(sandbox, options, seed++)) ++failed;
  }
  printf("%d scripts, %d with a difference\n", done, failed);
  return failed == 0 ? 0 : 1;
}

}  // namespace
}  // namespace spry::generate

int main(int argc, char** argv) {
  try {
    return spry::generate::run(spry::generate::parse_options(argc, argv));
  } catch (const std::exception& error) {
    fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
