#pragma once

#include "shell/pattern/regex/regex.hpp"

namespace spry::regex {

/// Fills in what can be learnt from a finished program, to spare the matcher work.
void add_shortcuts(Regex& regex);

}  // namespace spry::regex
