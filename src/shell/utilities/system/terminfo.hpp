#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace spry::utilities {

/// The standard capabilities in a compiled description of a terminal, as term(5) lays it out.
class Terminfo {
 public:
  /// Empty if `file` is not well formed. It must outlast the result.
  static std::optional<Terminfo> parse(std::string_view file);

  bool flag(std::size_t index) const { return index < flags_.size() && flags_[index] == 1; }

  /// -1 if the terminal lacks it.
  int number(std::size_t index) const;

  std::optional<std::string_view> text(std::size_t index) const;

 private:
  std::string_view flags_;
  std::string_view numbers_;
  std::string_view offsets_;
  std::string_view texts_;
  std::size_t number_size_ = 2;
};

/// Expands a capability that takes one number. Empty if it does not use the number, or uses more of
/// terminfo's language than colours need.
std::optional<std::string> expand_capability(std::string_view capability, int argument);

}  // namespace spry::utilities
