#pragma once

#include <cstdint>

#include "grammar.hpp"
#include "script.hpp"

namespace spry::generate {

// A seed gives the same script on every machine. `budget` bounds its processes: see Form::cost.
List generate_script(const Grammar& grammar, uint64_t seed, int budget);

}  // namespace spry::generate
