#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <type_traits>

#include "shell/state/compound.hpp"
#include "shell/state/element.hpp"

namespace spry::state {

/// Elements by subscripts from 0 to INT64_MAX. The low ones lie in a vector, which may have holes
/// but never very many; the others are in a tree.
class IndexedArray final : public Compound {
 public:
  IndexedArray() = default;
  IndexedArray(const IndexedArray& other);
  ~IndexedArray() override;

  /// How many elements are set.
  std::size_t size() const { return size_; }

  /// -1 if it is empty.
  std::int64_t last_index() const {
    return scattered_.empty() ? static_cast<std::int64_t>(length_) - 1 : scattered_.rbegin()->first;
  }

  /// Null if it is not set, as for any negative index.
  const Element* find(std::int64_t index) const {
    if (static_cast<std::size_t>(index) >= length_) return find_scattered(index);
    return slots_[index].is_set() ? &slots_[index] : nullptr;
  }

  /// Calls `visit(index, element)` in order, from the first index that is not below `first`.
  /// A visitor that returns bool stops the walk with false. It must not change the array.
  template <typename Visitor>
  void for_each(Visitor visit, std::int64_t first = 0) const {
    const auto goes_on = [&](std::int64_t index, const Element& element) {
      if constexpr (std::is_void_v<decltype(visit(index, element))>) {
        visit(index, element);
        return true;
      } else {
        return visit(index, element);
      }
    };
    for (auto index = first; static_cast<std::size_t>(index) < length_; ++index) {
      if (slots_[index].is_set() && !goes_on(index, slots_[index])) return;
    }
    if (scattered_.empty()) return;
    for (auto each = scattered_.lower_bound(first); each != scattered_.end(); ++each) {
      if (!goes_on(each->first, each->second)) return;
    }
  }

  /// `index` is not negative, and `element` is set.
  void set(std::int64_t index, Element&& element) {
    const auto position = static_cast<std::size_t>(index);
    if (position < length_) {
      size_ += slots_[position].is_set() ? 0U : 1U;
      slots_[position] = std::move(element);
    } else if (position == length_ && length_ < capacity_ && scattered_.empty()) {
      new (&slots_[length_++]) Element(std::move(element));
      ++size_;
    } else {
      set_beyond(index, std::move(element));
    }
  }

  void erase(std::int64_t index);
  void clear();

 private:
  const Element* find_scattered(std::int64_t index) const;
  void set_beyond(std::int64_t index, Element&& element);
  bool suits_vector(std::int64_t index) const;
  void lengthen(std::size_t length);
  void scatter();
  void release_slots();

  Element* slots_ = nullptr;  // The last one is never a hole.
  std::size_t length_ = 0;
  std::size_t capacity_ = 0;
  std::size_t size_ = 0;
  std::map<std::int64_t, Element> scattered_;  // No index is below `length_`.
};

}  // namespace spry::state
