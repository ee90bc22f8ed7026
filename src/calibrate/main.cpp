#include <csignal>
#include <exception>
#include <iostream>

#include "calibrate/commands.hpp"
#include "shell/utilities/table.hpp"

namespace spry::calibrate {
namespace {

constexpr int status_trouble = 2;

constexpr const char* usage = R"(usage: spry --calibrate [--system]
       spry-calibrate --test [--known] [UTILITY...]

Compares Spry's in-process utilities with the programs in PATH, and saves which of them agree,
so that releases which Spry does not know can be run in-process too.

  --system  save the result for all users, in /var/cache/spry
  --test    show each difference, and save nothing
  --known   fail unless every program is of a known release
)";

int refuse(const std::string& word) {
  std::cerr << "spry-calibrate: unknown argument " << shown(word) << '\n' << usage;
  return status_trouble;
}

int run_command(Words arguments) {
  const auto take = [&](const char* option) { return std::erase(arguments, option) != 0; };
  if (take("--help")) {
    std::cout << usage;
    return 0;
  }
  if (!take("--test")) {
    const bool for_system = take("--system");
    return arguments.empty() ? calibrate(for_system) : refuse(arguments[0]);
  }
  const bool must_be_known = take("--known");
  for (const std::string& name : arguments) {
    if (utilities::find_utility(name) == nullptr) return refuse(name);
  }
  return test(arguments, must_be_known);
}

}  // namespace
}  // namespace spry::calibrate

int main(int argc, char** argv) {
  std::signal(SIGCHLD, SIG_DFL);  // An ignored one would leave no statuses to compare.
  try {
    const int status = spry::calibrate::run_command({argv + (argc > 0 ? 1 : 0), argv + argc});
    if (std::cout.flush()) return status;
    std::cerr << "spry-calibrate: cannot write to standard output\n";
  } catch (const std::exception& error) {
    std::cerr << "spry-calibrate: " << error.what() << '\n';
  }
  return spry::calibrate::status_trouble;
}
