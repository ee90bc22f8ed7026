#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace spry::generate {

// What code may do at a place in a script. Scripts end, and are free of races, because a form is
// only used where it has the rights that it needs.
using Rights = unsigned;
inline constexpr Rights files = 1U << 0;     // use files other than the fixtures
inline constexpr Rights input = 1U << 1;     // read standard input
inline constexpr Rights output_3 = 1U << 2;  // write to descriptor 3
inline constexpr Rights input_4 = 1U << 3;   // read descriptor 4
inline constexpr Rights alone = 1U << 4;     // nothing else with these rights runs meanwhile
inline constexpr Rights call_f = 1U << 5;    // f only writes to standard output
inline constexpr Rights call_g = 1U << 6;    // g has every effect, and may call f
inline constexpr Rights in_loop = 1U << 7;   // of the same subshell and function
inline constexpr Rights in_function = 1U << 8;
inline constexpr Rights in_subshell = 1U << 9;
inline constexpr Rights main_shell = 1U << 10;  // $$ is this process
inline constexpr Rights effects = files | input | output_3 | input_4 | alone;

// In `text`, @w is a word, @v a variable's name, @n a digit, @u a number unique to this use of the
// form, @[a^b@] one of several texts, @@ an at sign, and @ with a Hole's letter a nested list.
struct Form {
  unsigned weight;
  int cost;  // about 1 for a fork, and 3 for a program
  Rights needs;
  std::string_view text;
};

struct Hole {
  char letter;
  Rights loses;
  Rights gains;
  int turns = 1;
  bool quoted = false;
};

struct Grammar {
  std::vector<Form> statements;
  std::vector<Form> words;
  // The forms that every script starts and ends with.
  std::vector<std::string_view> opening;
  std::vector<std::string_view> closing;
};

Grammar posix_grammar();

// POSIX's forms, and bash's own.
Grammar bash_grammar();

std::span<const Hole> holes();

}  // namespace spry::generate
