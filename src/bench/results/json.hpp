#pragma once

#include <string>
#include <string_view>

#include "bench/results/report.hpp"

namespace spry::bench {

/// Goes up only when a key of the saved results is removed or changes its meaning.
constexpr int json_format = 1;

std::string to_json(const Report& report);

/// The same, and in each result also the keys that hyperfine gives it.
std::string to_json_for_hyperfine(const Report& report);

/// Takes hyperfine's results too.
/// Reads back the command, the machine, and the results' names and data. Only `measure` is taken
/// from the samples; if it is optional, those without it are left out. Throws Failure, which names
/// `file_name`.
Report from_json(std::string_view text, std::string_view file_name, const Measure& measure);

}  // namespace spry::bench
