#pragma once

#include <cstdint>
#include <string_view>

#include "shell/syntax/dialect.hpp"

namespace spry::syntax {

enum class Keyword : std::uint8_t {
  none,
  bang,
  open_brace,
  case_word,
  for_word,
  if_word,
  until_word,
  while_word,
  open_test,
  coproc_word,
  function_word,
  select_word,
  time_word,
  in_word,
  // From here on, each ends a list.
  close_brace,
  do_word,
  done_word,
  elif_word,
  else_word,
  esac_word,
  fi_word,
  then_word,
  close_test,
};

constexpr std::size_t longest_posix_keyword = 5;

/// Among POSIX's reserved words, and among those that bash adds.
Keyword find_keyword(std::string_view word);
Keyword find_bash_keyword(std::string_view word);

std::string_view spelling(Keyword keyword);

inline bool is_keyword(std::string_view word, Dialect dialect = Dialect::posix) {
  return find_keyword(word) != Keyword::none ||
         (dialect == Dialect::bash && find_bash_keyword(word) != Keyword::none);
}

}  // namespace spry::syntax
