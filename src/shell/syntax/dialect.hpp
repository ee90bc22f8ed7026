#pragma once

#include <cstdint>

namespace spry::syntax {

enum class Dialect : std::uint8_t { posix, bash };

}  // namespace spry::syntax
