#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/ref.hpp"
#include "base/text.hpp"
#include "shell/syntax/tree.hpp"

namespace spry::exec {

/// The trees of short texts that `eval` has been given more than once.
class EvalCache {
 public:
  struct Entry {
    std::uint32_t hash = 0;  // Of the last text that came this way, kept or not.
    std::uint32_t line = 0;
    unsigned grammar = 0;   // Stands for the parser's options.
    std::string_view text;  // In the unit.
    const syntax::Node* command = nullptr;
    Ref<syntax::Unit> unit;
  };

  static constexpr std::size_t longest_text = 512;

  /// The place for a text. A tree holds line numbers, so the line is a part of the key.
  Entry& place_for(std::uint32_t hash) {
    if (entries_.empty()) entries_.resize(size);
    return entries_[hash % size];
  }

 private:
  static constexpr std::size_t size = 64;

  std::vector<Entry> entries_;
};

}  // namespace spry::exec
