#pragma once

#include <string_view>

#include "base/buffer.hpp"
#include "shell/syntax/input.hpp"

namespace spry::syntax {

/// The text that an input passes while this lives.
class Excerpt {
 public:
  /// `passed` comes first. It lies just before the cursor, or else outlives the excerpt.
  explicit Excerpt(Input& input, std::string_view passed = {})
      : input_(input), start_(input.pin()) {
    if (end_of(passed) == input.cursor() && passed.size() <= start_.offset) {
      start_.offset -= passed.size();
    } else {
      passed_ = passed;
    }
  }
  Excerpt(const Excerpt&) = delete;
  Excerpt& operator=(const Excerpt&) = delete;
  ~Excerpt() { input_.unpin(); }

  /// Valid until the input moves.
  std::string_view text() const {
    spare_.clear();
    if (passed_.empty()) return input_.text_since(start_, spare_);
    Buffer rest;
    spare_.append(passed_);
    spare_.append(input_.text_since(start_, rest));
    return spare_.view();
  }

 private:
  Input& input_;
  Input::Position start_;
  std::string_view passed_;
  mutable Buffer spare_;
};

}  // namespace spry::syntax
