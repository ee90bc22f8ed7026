#pragma once

#include <cstdint>

#include "shell/syntax/dialect.hpp"
#include "shell/syntax/source.hpp"

namespace spry::syntax {

struct ParserOptions {
  const AliasLookup* aliases = nullptr;
  std::uint32_t first_line = 1;
  /// Skip a byte-order mark, refuse UTF-16 and programs, and read CR LF as LF if the first line
  /// ends so.
  bool is_file = false;
  Dialect dialect = Dialect::posix;
  // The rest matter only in bash's dialect.
  bool extglob = false;
  bool posix_mode = false;
  bool is_utf8 = true;  // Otherwise `$'\u...'` beyond ASCII stays an escape.
};

}  // namespace spry::syntax
