#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

#include "base/buffer.hpp"
#include "base/text.hpp"

namespace spry::state {

/// What an array holds at one subscript: nothing, an integer or text, in 16 bytes. Short text lies
/// inside; copies share longer text. An Element may be moved by copying its bytes.
class Element {
 public:
  /// Room for an integer's text.
  using Digits = std::array<char, Decimal::longest>;

  Element() = default;
  explicit Element(std::int64_t integer) : form_(integer_form) { store(integer); }
  explicit Element(std::string_view text) {
    if (text.size() > longest_inside) [[unlikely]] {
      move_to_block(text, {}, text.size());
    } else {
      move_bytes(bytes_, text.data(), text.size());
      form_ = static_cast<std::uint8_t>(text.size());
    }
  }
  Element(const Element& other) {
    copy_bytes(other);
    if (form_ == block_form) ++block()->references;
  }
  Element(Element&& other) noexcept {
    copy_bytes(other);
    other.form_ = unset_form;
  }
  Element& operator=(Element other) noexcept {
    if (form_ == block_form) release();
    copy_bytes(other);
    other.form_ = unset_form;
    return *this;
  }
  ~Element() {
    if (form_ == block_form) release();
  }

  bool is_set() const { return form_ != unset_form; }
  bool holds_integer() const { return form_ == integer_form; }

  /// Not followed by a NUL. Valid until `digits` or the array that holds the element changes.
  std::string_view text(Digits& digits) const {
    return holds_integer() ? write_integer(digits) : stored_text();
  }

  /// The text of an element that holds no integer, such as a key.
  std::string_view stored_text() const {
    if (form_ <= longest_inside) return {bytes_, form_};
    return form_ == block_form ? std::string_view(block()->bytes(), block()->size) : "";
  }

  /// False unless the text is an integer exactly as Decimal would print it.
  bool integer(std::int64_t& result) const {
    if (!holds_integer()) return parse_canonical(stored_text(), result);
    std::memcpy(&result, bytes_, sizeof result);
    return true;
  }

  /// In amortised constant time per byte.
  void append(std::string_view more);

 private:
  struct Block {
    char* bytes() { return reinterpret_cast<char*>(this + 1); }

    std::size_t references;
    std::size_t size;
    std::size_t capacity;
  };

  // A form up to `longest_inside` is the length of the text in `bytes_`.
  static constexpr std::uint8_t longest_inside = 15;
  static constexpr std::uint8_t integer_form = 16;
  static constexpr std::uint8_t block_form = 17;
  static constexpr std::uint8_t unset_form = 18;

  template <typename Word>
  void store(Word word) {
    std::memcpy(bytes_, &word, sizeof(std::int64_t));
  }
  Block* block() const {
    void* address = nullptr;
    std::memcpy(&address, bytes_, sizeof address);
    return static_cast<Block*>(address);
  }
  void copy_bytes(const Element& other) {
    std::memcpy(static_cast<void*>(this), static_cast<const void*>(&other), sizeof(Element));
  }
  void move_to_block(std::string_view head, std::string_view tail, std::size_t capacity);
  void release();
  std::string_view write_integer(Digits& digits) const;

  alignas(8) char bytes_[longest_inside] = {};
  std::uint8_t form_ = unset_form;
};

}  // namespace spry::state
