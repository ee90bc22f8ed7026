#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "shell/utilities/awk/context.hpp"
#include "shell/utilities/awk/value.hpp"

namespace spry::utilities::awk {

/// What divides a text into fields: FS, or the third argument of split().
class Separator {
 public:
  Separator() = default;
  Separator(Context& context, std::string_view text);
  explicit Separator(Ref<Pattern> pattern);

  /// Whether gawk would add the newline to it, were RS empty.
  bool is_one_byte() const { return kind_ == Kind::byte; }
  char byte() const { return byte_; }
  bool is_pattern() const { return kind_ == Kind::pattern; }

  /// Replaces `pieces` by those of `text`.
  void split(Context& context, std::string_view text, std::vector<Value>& pieces) const;

 private:
  enum class Kind : std::uint8_t { blanks, byte, nothing, pattern };

  Kind kind_ = Kind::blanks;
  char byte_ = 0;
  Ref<Pattern> pattern_;
};

}  // namespace spry::utilities::awk
