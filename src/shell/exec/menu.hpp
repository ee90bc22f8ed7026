#pragma once

#include <optional>
#include <string_view>

#include "shell/exec/parts.hpp"

namespace spry::exec {

/// One round of `select`: prompts, reads a line into REPLY, and gives the item that it numbers,
/// or empty text if there is no such item. Empty at the end of the input.
std::optional<std::string_view> ask_for_choice(state::State& state, io::Table& io, Arguments items,
                                               bool shows_menu);

}  // namespace spry::exec
