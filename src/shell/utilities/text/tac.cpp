#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/filter.hpp"

namespace spry::utilities {

Outcome run_tac(Host& host, Arguments arguments) {
  constexpr std::size_t largest_reversed = std::size_t{128} << 10;
  Options options(host, arguments, "");
  if (options.next() != Options::end) return unknown_option;
  Filter filter(host, arguments);
  if (const char* reason = filter.load(options.operands(), largest_reversed)) {
    return decline(reason);
  }
  Buffer output;
  for (const Input& input : filter.inputs()) {
    // The real one reads such a file from its very start, and leaves the offset in the middle.
    if (input.is_standard_input() && input.is_regular_file()) return decline("input from a file");
    for (std::string_view rest = input.bytes(); !rest.empty();) {
      const std::size_t start = rest.substr(0, rest.size() - 1).rfind('\n') + 1;
      output.append(rest.substr(start));
      rest = rest.substr(0, start);
    }
  }
  return filter.finish(output.view(), 0, {.varies = true});
}

}  // namespace spry::utilities
