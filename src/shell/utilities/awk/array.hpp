#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "shell/utilities/awk/context.hpp"
#include "shell/utilities/awk/order.hpp"
#include "shell/utilities/awk/value.hpp"

namespace spry::utilities::awk {

/// An associative array in the run's memory. Elements never move, but for those that split() made,
/// which lie in a row until the array is used in another way.
class Array {
 public:
  explicit Array(Context& context) : context_(&context), order_(context.host.model.release) {}

  std::size_t size() const { return size_; }

  /// Changes whenever an element may have moved or gone.
  std::uint32_t generation() const { return generation_; }

  /// Whether anything has treated it as an array yet.
  bool is_used() const { return is_used_; }

  /// A subscript is text, or else a number that is a 32-bit integer.
  Value* find(const Value& subscript) { return look_up(subscript, false); }
  Value& at(const Value& subscript) { return *look_up(subscript, true); }
  void remove(const Value& subscript);
  void clear();

  /// Makes `pieces` the elements from 1 on.
  void assign(std::span<const Value> pieces);

  /// In the order of `for (key in array)`.
  std::vector<Value> keys();

  /// For a subscript of which we cannot tell how the real program files it.
  void lose_order() { order_.lose(); }

 private:
  Value* look_up(const Value& subscript, bool creates);
  Element** link_to(std::string_view key, std::uint32_t hash);
  Element* add(std::string_view key, std::uint32_t hash, const Value& subscript);
  void leave_row();
  void grow();
  std::vector<Element*> elements() const;

  Context* context_;
  Order order_;
  Value* row_ = nullptr;
  std::size_t row_capacity_ = 0;
  Element** buckets_ = nullptr;
  std::size_t bucket_count_ = 0;
  std::size_t size_ = 0;
  std::uint32_t generation_ = 0;
  bool is_row_ = false;
  bool is_used_ = false;
};

}  // namespace spry::utilities::awk
