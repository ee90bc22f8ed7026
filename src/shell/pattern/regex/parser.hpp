#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "shell/pattern/regex/bracket_reader.hpp"
#include "shell/pattern/regex/regex.hpp"

namespace spry::regex {

using NodeIndex = std::uint16_t;
constexpr NodeIndex no_node = 0xFFFF;

struct Node {
  enum class Kind : std::uint8_t {
    byte,            // `value`
    set,             // Set number `set`.
    character,       // Character set number `set`.
    assertion,       // Assertion `value`.
    back_reference,  // To group `value`.
    sequence,        // Its children in turn.
    group,           // One of its children, which are sequences. `value` is its number, or 0.
    repeat,          // Its child, `least` to `most` times.
  };

  Kind kind;
  std::uint16_t value = 0;
  bool nullable = false;  // It may match the empty string.
  std::uint16_t set = 0;
  std::uint16_t least = 0;
  std::uint16_t most = 0;
  NodeIndex child = no_node;
  NodeIndex sibling = no_node;
};

struct Tree {
  std::vector<Node> nodes;
  std::vector<ByteSet> sets;
  std::vector<CharacterSet> character_sets;
  NodeIndex root = no_node;  // A group.
  Traits traits;
  unsigned referenced_groups = 0;  // A bit for each.
};

std::optional<Tree> parse(std::string_view pattern, Options options, bool& is_too_large);

}  // namespace spry::regex
