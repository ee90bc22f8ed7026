#include "shell/state/indexed_array.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

namespace spry::state {
namespace {

// Four slots take as much memory as a node of the tree. The vector is given up only at twice
// that, so that an array on the border does not move to and fro.
constexpr std::size_t slots_per_element = 4;
constexpr std::size_t free_slots = 64;

}  // namespace

IndexedArray::IndexedArray(const IndexedArray& other) : IndexedArray() {
  lengthen(other.length_);
  std::copy_n(other.slots_, length_, slots_);
  scattered_ = other.scattered_;
  size_ = other.size_;
}

IndexedArray::~IndexedArray() { release_slots(); }

void IndexedArray::release_slots() {
  std::destroy_n(slots_, length_);
  std::free(std::exchange(slots_, nullptr));
  length_ = capacity_ = 0;
}

const Element* IndexedArray::find_scattered(std::int64_t index) const {
  const auto found = scattered_.find(index);
  return found != scattered_.end() ? &found->second : nullptr;
}

bool IndexedArray::suits_vector(std::int64_t index) const {
  return static_cast<std::size_t>(index) < size_ * slots_per_element + free_slots;
}

void IndexedArray::lengthen(std::size_t length) {
  if (length > capacity_) {
    const std::size_t capacity = std::max(length, capacity_ + capacity_ / 2 + 6);
    void* larger = std::realloc(static_cast<void*>(slots_), capacity * sizeof(Element));
    if (larger == nullptr) throw std::bad_alloc();
    slots_ = static_cast<Element*>(larger);
    capacity_ = capacity;
  }
  for (; length_ < length; ++length_) new (&slots_[length_]) Element;
}

void IndexedArray::set_beyond(std::int64_t index, Element&& element) {
  if (!suits_vector(index)) {
    size_ += scattered_.insert_or_assign(index, std::move(element)).second ? 1U : 0U;
    return;
  }
  while (!scattered_.empty() && suits_vector(scattered_.begin()->first)) {
    const auto first = scattered_.begin();
    lengthen(static_cast<std::size_t>(first->first) + 1);
    slots_[first->first] = std::move(first->second);
    scattered_.erase(first);
  }
  lengthen(static_cast<std::size_t>(index) + 1);
  size_ += slots_[index].is_set() ? 0U : 1U;
  slots_[index] = std::move(element);
}

void IndexedArray::erase(std::int64_t index) {
  if (static_cast<std::size_t>(index) >= length_) {
    size_ -= scattered_.erase(index);
    return;
  }
  if (!slots_[index].is_set()) return;
  slots_[index] = Element();
  --size_;
  while (length_ > 0 && !slots_[length_ - 1].is_set()) --length_;
  if (length_ > 2 * (size_ * slots_per_element + free_slots)) scatter();
}

void IndexedArray::scatter() {
  std::map<std::int64_t, Element> moved;
  for (std::size_t index = 0; index < length_; ++index) {
    if (slots_[index].is_set()) moved.emplace_hint(moved.end(), index, slots_[index]);
  }
  scattered_.merge(moved);
  release_slots();
}

void IndexedArray::clear() {
  if (capacity_ > free_slots) release_slots();
  std::destroy_n(slots_, length_);
  scattered_.clear();
  length_ = size_ = 0;
}

}  // namespace spry::state
