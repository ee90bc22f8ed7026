#include "shell/state/value.hpp"

#include <new>

namespace spry::state {
namespace {

bool has_only_ascii(std::string_view text) {
  unsigned char bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80;
}

}  // namespace

void Value::inspect_bytes() const { forms_ |= has_only_ascii(text_) ? ascii_note : wide_note; }

bool Value::owns(std::string_view text) const {
  const auto start = reinterpret_cast<std::uintptr_t>(text.data());
  return start - reinterpret_cast<std::uintptr_t>(storage_) < capacity_;
}

void Value::move_to_new_storage(std::string_view text, std::size_t capacity) const {
  capacity = (capacity | 15U) + 1;
  auto* storage = static_cast<char*>(std::malloc(capacity));
  if (storage == nullptr) throw std::bad_alloc();
  move_bytes(storage, text.data(), text.size());
  std::free(std::exchange(storage_, storage));
  capacity_ = capacity;
  text_ = {storage, text.size()};
}

void Value::set_with_care(std::string_view text) {
  const bool fits_well = text.size() <= capacity_ && text.size() >= capacity_ / 8;
  if (!fits_well) {
    move_to_new_storage(text, text.size());
  } else if (owns(text)) {
    text_ = text;  // Trimming a long value, as in `rest=${rest#?}`, copies nothing.
    forms_ = text_form | (forms_ & ascii_note);
    return;
  } else {
    move_bytes(storage_, text.data(), text.size());
    text_ = {storage_, text.size()};
  }
  forms_ = text_form;
}

void Value::append(std::string_view more) {
  const std::string_view old = text();
  const std::size_t size = old.size() + more.size();
  if (!owns(old) || static_cast<std::size_t>(old.data() - storage_) + size > capacity_) {
    move_to_new_storage(old, size + size / 2);
  }
  move_bytes(storage_ + (text_.data() - storage_) + text_.size(), more.data(), more.size());
  text_ = {text_.data(), size};
  const bool stays_ascii = (forms_ & ascii_note) != 0 && has_only_ascii(more);
  forms_ = stays_ascii ? text_form | ascii_note : text_form;
}

void Value::write_integer_as_text() const {
  const Decimal decimal(integer_);
  const std::string_view digits = decimal;
  if (digits.size() > capacity_) {
    move_to_new_storage(digits, digits.size());
  } else {
    move_bytes(storage_, digits.data(), digits.size());
    text_ = {storage_, digits.size()};
  }
  forms_ |= text_form;
}

}  // namespace spry::state
