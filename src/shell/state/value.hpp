#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "base/buffer.hpp"
#include "base/text.hpp"

namespace spry::state {

/// What a variable holds: nothing, text, an integer, or both of those when they agree.
/// Each form is made from the other when it is first asked for.
class Value {
 public:
  Value() = default;
  Value(Value&& other) noexcept { swap(other); }
  Value& operator=(Value&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Value() {
    if (storage_ != nullptr) std::free(storage_);
  }

  bool is_set() const { return forms_ != 0; }
  bool holds_integer() const { return (forms_ & integer_form) != 0; }

  /// Empty if unset. Not followed by a NUL, and valid until the value changes.
  std::string_view text() const {
    if (forms_ == integer_form) [[unlikely]]
      write_integer_as_text();
    return text_;
  }

  /// False unless the text is an integer exactly as Decimal would print it.
  [[gnu::always_inline]] bool integer(std::int64_t& result) const {
    if (!holds_integer() && !learn_integer()) return false;
    result = integer_;
    return true;
  }

  /// Whether every byte is below 0x80. The answer is kept until the value changes.
  bool is_ascii() const {
    if (!is_set() || holds_integer()) return true;
    if ((forms_ & (ascii_note | wide_note)) == 0) inspect_bytes();
    return (forms_ & ascii_note) != 0;
  }

  /// A note for one who remembers something about the text. Any change takes it away.
  void mark() const {
    if (is_set() && !holds_integer()) forms_ |= user_note;
  }
  bool is_marked() const { return (forms_ & user_note) != 0; }

  /// `text` may be a part of this value.
  void set(std::string_view text) {
    if (text.size() > capacity_ || capacity_ > large) [[unlikely]]
      return set_with_care(text);
    move_bytes(storage_, text.data(), text.size());
    text_ = {storage_, text.size()};
    forms_ = text_form;
  }

  void set(std::int64_t integer) {
    integer_ = integer;
    forms_ = integer_form;
  }

  /// In amortised constant time per byte. `more` must not be a part of this value.
  void append(std::string_view more);

  /// Uses `text` where it is. It must outlive this value and all that are lent from it.
  void borrow(std::string_view text) {
    text_ = text;
    forms_ = text_form;
  }

  void unset() { *this = Value(); }

  /// Moves the value to `owner`, which has no storage, and leaves an equal one that borrows from
  /// it.
  void lend_to(Value& owner) {
    if (!is_set()) return;
    owner.text_ = text_;
    owner.storage_ = std::exchange(storage_, nullptr);
    owner.capacity_ = std::exchange(capacity_, 0);
    owner.integer_ = integer_;
    owner.forms_ = forms_;
  }

  /// The same, but leaves this one unset.
  void give_to(Value& owner) {
    lend_to(owner);
    text_ = {};
    forms_ = 0;
  }

  /// Takes back either. A little storage is kept for the next local of the name.
  void take_back(Value& owner) {
    if (owner.is_set() || capacity_ > large) return swap(owner);
    text_ = {};
    forms_ = 0;
  }

 private:
  [[gnu::noinline]] bool learn_integer() const {
    if (!parse_canonical(text_, integer_)) return false;
    forms_ |= integer_form;
    return true;
  }

  static constexpr std::uint8_t text_form = 1;
  static constexpr std::uint8_t integer_form = 2;
  static constexpr std::uint8_t ascii_note = 4;  // Notes go only with the text form.
  static constexpr std::uint8_t wide_note = 8;
  static constexpr std::uint8_t user_note = 16;
  static constexpr std::size_t large = 256;

  void inspect_bytes() const;
  void set_with_care(std::string_view text);
  void move_to_new_storage(std::string_view text, std::size_t capacity) const;
  void write_integer_as_text() const;
  bool owns(std::string_view text) const;

  void swap(Value& other) noexcept {
    std::swap(text_, other.text_);
    std::swap(storage_, other.storage_);
    std::swap(capacity_, other.capacity_);
    std::swap(integer_, other.integer_);
    std::swap(forms_, other.forms_);
  }

  mutable std::string_view text_;  // In `storage_`, or borrowed.
  mutable char* storage_ = nullptr;
  mutable std::size_t capacity_ = 0;
  mutable std::int64_t integer_ = 0;
  mutable std::uint8_t forms_ = 0;
};

}  // namespace spry::state
