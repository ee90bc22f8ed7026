#pragma once

#include "shell/state/variables.hpp"
#include "shell/syntax/word.hpp"

namespace spry::expand {

/// Turns Variables::joins_stars on for an assignment's value, a here-string, or the words of `case`
/// or [[ ]]. As in bash it is off afterwards, even if it was on before.
class UnsplitScope {
 public:
  explicit UnsplitScope(state::Variables& variables) : flag_(variables.joins_stars) {
    flag_ = true;
  }

  /// For a value that bash would not look at unless it held an expansion.
  UnsplitScope(state::Variables& variables, const syntax::Word& value)
      : flag_(variables.joins_stars), stays_on_(flag_ && is_only_text(value)) {
    flag_ = true;
  }

  UnsplitScope(const UnsplitScope&) = delete;
  UnsplitScope& operator=(const UnsplitScope&) = delete;
  ~UnsplitScope() { flag_ = stays_on_; }

 private:
  [[gnu::cold]] static bool is_only_text(const syntax::Word& word);

  bool& flag_;
  bool stays_on_ = false;
};

}  // namespace spry::expand
