#pragma once

#include "base/buffer.hpp"
#include "shell/utilities/text/diff/changes.hpp"

namespace spry::utilities::diff {

struct Layout {
  bool is_unified = false;
  std::size_t context = 0;
  bool shows_functions = false;
};

/// Appends the differences between two texts, without a header.
void append_listing(Buffer& output, std::string_view before, std::string_view after,
                    const Layout& layout);

}  // namespace spry::utilities::diff
