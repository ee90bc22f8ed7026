#include "shell/state/element.hpp"

#include <new>

namespace spry::state {

void Element::move_to_block(std::string_view head, std::string_view tail, std::size_t capacity) {
  auto* fresh = new (operator new(sizeof(Block) + capacity))
      Block{.references = 1, .size = head.size() + tail.size(), .capacity = capacity};
  move_bytes(fresh->bytes(), head.data(), head.size());
  move_bytes(fresh->bytes() + head.size(), tail.data(), tail.size());
  if (form_ == block_form) release();
  store(fresh);
  form_ = block_form;
}

void Element::release() {
  if (--block()->references == 0) operator delete(block());
}

std::string_view Element::write_integer(Digits& digits) const {
  std::int64_t number = 0;
  integer(number);
  const Decimal decimal(number);
  const std::string_view written = decimal;
  move_bytes(digits.data(), written.data(), written.size());
  return {digits.data(), written.size()};
}

void Element::append(std::string_view more) {
  Digits digits;
  const std::string_view old = text(digits);
  const std::size_t size = old.size() + more.size();
  if (size <= longest_inside) {
    move_bytes(bytes_, old.data(), old.size());
    move_bytes(bytes_ + old.size(), more.data(), more.size());
    form_ = static_cast<std::uint8_t>(size);
  } else if (form_ == block_form && block()->references == 1 && size <= block()->capacity) {
    move_bytes(block()->bytes() + old.size(), more.data(), more.size());
    block()->size = size;
  } else {
    move_to_block(old, more, size + size / 2);
  }
}

}  // namespace spry::state
