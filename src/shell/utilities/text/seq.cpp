#include <cstdint>

#include "base/text.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/text/lines.hpp"

namespace spry::utilities {

Outcome run_seq(Host& host, Arguments arguments) {
  // Beyond one buffer, the real program's words for a failed write depend on how it counts.
  constexpr std::size_t most_output = 4000;
  const Arguments words = arguments.subspan(1);
  if (words.empty() || words.size() > 3) return decline("unsupported number of operands");
  std::int64_t numbers[3] = {};
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!parse_canonical(words[i], numbers[i]) || words[i].size() > 15) {
      return decline("not a small integer");
    }
  }
  const std::int64_t first = words.size() > 1 ? numbers[0] : 1;
  const std::int64_t step = words.size() > 2 ? numbers[1] : 1;
  const std::int64_t last = numbers[words.size() - 1];
  if (step == 0) return decline("it would fail");
  if ((last - first) / step > std::int64_t{most_output / 3}) return decline("large output");
  Buffer output;
  for (std::int64_t number = first; step > 0 ? number <= last : number >= last; number += step) {
    append_line(output, Decimal(number));
    if (output.size() > most_output) return decline("large output");
  }
  return print(host, arguments, output.view());
}

}  // namespace spry::utilities
