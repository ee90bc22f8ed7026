#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/name_table.hpp"
#include "shell/state/associative_array.hpp"
#include "shell/state/indexed_array.hpp"
#include "shell/state/value.hpp"

namespace spry::state {

class Variable;

/// A nameref's value: a name, or `name[subscript]`.
class Reference final : public Compound {
 public:
  Reference(std::string_view text, Variable& target);
  ~Reference() override;

  std::string_view text() const { return text_; }
  Variable& target() const { return target_; }

  /// What stands between the brackets, unexpanded; empty if there are none.
  std::string_view subscript() const {
    if (name_size_ == text_.size()) return {};
    return {text_.data() + name_size_ + 1, text_.size() - name_size_ - 2};
  }

 private:
  std::string text_;
  Variable& target_;
  std::size_t name_size_;
};

/// Whether a nameref may have this value.
bool is_reference_text(std::string_view text);

/// A variable's slot. It exists whether or not the variable is set, and changes only
/// through Variables.
class Variable : public Named {
 public:
  using Attributes = std::uint16_t;
  static constexpr Attributes exported = 1U << 0;
  static constexpr Attributes readonly = 1U << 1;
  static constexpr Attributes indexed = 1U << 2;
  static constexpr Attributes associative = 1U << 3;
  static constexpr Attributes nameref = 1U << 4;
  static constexpr Attributes integer = 1U << 5;
  static constexpr Attributes lower_case = 1U << 6;
  static constexpr Attributes upper_case = 1U << 7;
  static constexpr Attributes capitalised = 1U << 8;
  static constexpr Attributes traced = 1U << 9;
  static constexpr Attributes declared = 1U << 10;  // Exists, though it may have nothing else.
  static constexpr Attributes computed = 1U << 11;  // Gets its value when it is read.
  static constexpr Attributes array = indexed | associative;
  static constexpr Attributes any_case = lower_case | upper_case | capitalised;

  /// Unset for an array, a nameref and a computed variable: see Variables::value_of.
  const Value& value() const { return value_; }

  /// Whether it has any of them.
  bool has(Attributes attributes) const { return (attributes_ & attributes) != 0; }
  Attributes attributes() const { return attributes_; }
  bool is_exported() const { return has(exported); }
  bool is_readonly() const { return has(readonly); }
  bool is_array() const { return has(array); }

  /// Of a computed variable: what Variables::make_computed was given; 0 for LINENO.
  std::uint8_t special() const { return special_; }

  /// Whether a function or a command's own assignment has given it a binding of its own.
  bool is_local() const { return hidden_ != 0; }

  /// Whether it has a value of any kind, even an array without elements.
  bool is_set() const { return value_.is_set() || compound_ || has(computed); }

  /// Whether `declare -p` knows it.
  bool exists() const { return is_set() || is_local() || (attributes_ & ~has_role) != 0; }

  /// Each is null for another kind, and for one that is declared but has no value yet.
  /// The arrays of a computed variable are filled by Variables::resolve.
  const IndexedArray* indexed_array() const { return compound_if<IndexedArray>(indexed); }
  const AssociativeArray* associative_array() const {
    return compound_if<AssociativeArray>(associative);
  }
  const Reference* reference() const { return compound_if<Reference>(nameref); }

 private:
  friend class Variables;

  /// What else depends on the value.
  enum class Role : std::uint8_t {
    none,
    path,
    separators,
    getopts,
    locale,
    shortcuts,
    posix,
    option
  };

  static constexpr Attributes has_role = 1U << 12;
  static constexpr Attributes propagates = 1U << 13;  // Outlasts the command that it was for.

  template <typename Kind>
  Kind* compound_if(Attributes kind) const {
    return has(kind) ? static_cast<Kind*>(compound_.get()) : nullptr;
  }

  Value value_;
  std::uint32_t saved_at_depth_ = 0;  // The innermost subshell whose journal has the old value.
  Attributes attributes_ = 0;
  Role role_ = Role::none;
  std::uint8_t special_ = 0;
  std::uint32_t hidden_ = 0;  // One more than the position among the locals of what it hides.
  bool is_listed_for_export_ = false;
  bool owns_entry_ = false;
  Ref<Compound> compound_;
  char* entry_ = nullptr;  // "name=value" for the environment; null until needed.
};

/// Where a chain of namerefs ends.
struct Resolved {
  /// Null if the chain is a circle. Still a nameref if the last one has no value yet.
  Variable* variable;
  std::string_view subscript;  // Unexpanded; empty unless it ends at an element.
};

}  // namespace spry::state
