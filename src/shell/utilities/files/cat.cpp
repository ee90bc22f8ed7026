#include <fcntl.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "shell/utilities/files/quoting.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/input.hpp"
#include "shell/utilities/support/missing.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {
namespace {

constexpr std::size_t largest_total = std::size_t{512} * 1024;
constexpr std::size_t most_operands = 1024;

// What the real one takes with its first read, whatever then becomes of its output.
constexpr std::size_t largest_standard_input = std::size_t{128} * 1024;

/// Whether the real one would have the kernel copy `input`. It then blames a failure on the input,
/// and carries on.
bool is_copied_by_kernel(Host& host, const Input& input) {
  struct stat output;
  if (!host.has(quirk::cat_copies_in_kernel) || !host.model.has_copy_file_range) return false;
  if (!input.is_regular_file() || !stat_endpoint(host, 1, output)) return false;
  if (!S_ISREG(output.st_mode) || output.st_dev != input.status().st_dev) return false;
  const int flags = fcntl(host.endpoint(1).descriptor, F_GETFL);
  return (flags & O_APPEND) == 0 && (flags & O_ACCMODE) != O_RDONLY;
}

/// An input that is empty stands for a file that is missing.
Outcome write_inputs(Host& host, std::string_view program, Arguments paths,
                     std::span<const std::optional<Input>> inputs) {
  Outcome outcome;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const std::optional<Input>& found = inputs[index];
    if (!found) {
      report(host, program, {quoted_if_needed(host, paths[index])}, ENOENT);
      outcome.status = 1;
      continue;
    }
    const Input& input = *found;
    if (input.bytes().empty()) continue;
    input.consume(host);
    const int error = host.write(1, input.bytes());
    if (error == 0) continue;
    outcome.status = 1;
    if (!is_copied_by_kernel(host, input)) {
      report(host, program, {"write error"}, error);
      break;
    }
    report(host, program, {quoted_if_needed(host, paths[index])}, error);
  }
  return outcome;
}

}  // namespace

Outcome run_cat(Host& host, Arguments arguments) {
  Options options(host, arguments, "u");
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
  }
  static constexpr std::string_view standard_input[] = {"-"};
  const Arguments paths = options.operands().empty() ? standard_input : options.operands();
  if (paths.size() > most_operands || std::ranges::count(paths, "-") > 1) {
    return unsupported_operands;
  }
  if (is_closed(host, 1)) return decline("closed output");
  const auto is_missing = [&](std::string_view path) { return may_report_missing(host, path); };
  if (const char* reason = check_sizes(host, paths, largest_total)) {
    if (std::ranges::none_of(paths, is_missing)) return decline(reason);
  }
  std::vector<std::optional<Input>> inputs(paths.size());
  std::size_t room = largest_total;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const std::size_t limit = paths[index] == "-" ? std::min(room, largest_standard_input) : room;
    Input& input = inputs[index].emplace();
    if (const char* reason = input.load(host, paths[index], limit)) {
      if (!is_missing(paths[index])) return decline(reason);
      inputs[index].reset();
    } else {
      room -= input.bytes().size();
    }
  }
  return write_inputs(host, arguments[0], paths, inputs);
}

}  // namespace spry::utilities
