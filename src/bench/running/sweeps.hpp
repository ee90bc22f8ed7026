#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bench/results/report.hpp"

namespace spry::bench {

/// A parameter, and the values that it takes in turn.
struct Sweep {
  std::string name;
  std::vector<std::string> values;
};

/// One value for each parameter.
using Choice = std::vector<Parameter>;

// All of these throw Failure.

/// NAME=A,B,C
Sweep parse_list(const std::string& text);

/// As hyperfine writes it, where a backslash keeps a comma or a backslash in a value.
Sweep parse_escaped_list(const std::string& name, std::string_view values);

/// NAME=FIRST:LAST[:STEP]
Sweep parse_scan(const std::string& text);

/// `bounds` is the first, the last and perhaps the step. `usage` is for the message.
Sweep make_scan(const std::string& name, const std::vector<std::string>& bounds,
                const std::string& usage);

/// The last sweep varies fastest. With no sweeps there is one choice, which is empty.
std::vector<Choice> all_choices(const std::vector<Sweep>& sweeps);

/// Puts each value in place of its {NAME}.
std::string substitute(std::string_view text, const Choice& choice);

}  // namespace spry::bench
