#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

#include "shell/state/compound.hpp"
#include "shell/state/element.hpp"

namespace spry::state {

/// Elements by text. Scripts come to depend on the order in which bash 5.2 lists keys, so the hash
/// function, the number of buckets and the order within one are those that give it.
class AssociativeArray final : public Compound {
 public:
  /// How many buckets bash starts with, by what the table is.
  static constexpr std::uint32_t usual_buckets = 1024;
  static constexpr std::uint32_t buckets_after_conversion = 128;  // From a scalar.
  static constexpr std::uint32_t buckets_of_locations = 256;
  static constexpr std::uint32_t buckets_of_aliases = 64;

  explicit AssociativeArray(std::uint32_t buckets = usual_buckets) : first_buckets_(buckets) {}
  AssociativeArray(const AssociativeArray& other);

  std::size_t size() const { return size_; }

  std::uint32_t buckets() const {
    return buckets_.empty() ? first_buckets_ : static_cast<std::uint32_t>(buckets_.size());
  }

  /// FNV-1, of bytes that have the sign of this machine's `char`.
  static std::uint32_t hash_key(std::string_view key) {
    std::uint32_t hash = 2166136261U;
    for (const char c : key) hash = (hash * 16777619U) ^ static_cast<std::uint32_t>(c);
    return hash;
  }

  /// Null if it is not set.
  const Element* find(std::string_view key) const {
    const Link link = locate(key, hash_key(key));
    return link != none ? &entry(link).value : nullptr;
  }

  /// Calls `visit(key, element)` in bash's order. A visitor that returns bool stops the walk with
  /// false. It must not change the array.
  template <typename Visitor>
  void for_each(Visitor visit) const {
    std::size_t left = size_;
    for (const Link* bucket = buckets_.data(); left > 0; ++bucket) {
      for (Link link = *bucket; link != none; link = entry(link).next, --left) {
        const Entry& each = entry(link);
        if constexpr (std::is_void_v<decltype(visit(std::string_view(), each.value))>) {
          visit(each.key.stored_text(), each.value);
        } else if (!visit(each.key.stored_text(), each.value)) {
          return;
        }
      }
    }
  }

  /// `element` is set. `key` may lie in the array.
  void set(std::string_view key, Element&& element);
  void erase(std::string_view key);
  void clear();

  /// Whether a new key would change the order of the others.
  bool is_full() const { return !buckets_.empty() && size_ >= 2 * buckets_.size(); }

  /// How many keys come before this one in its bucket.
  std::uint32_t rank_of(std::string_view key) const;

  /// Takes back `erase`.
  void put_back(std::string_view key, Element&& element, std::uint32_t rank);

 private:
  using Link = std::uint32_t;  // One more than a position in `entries_`.
  static constexpr Link none = 0;

  struct Entry {
    Element key;
    Element value;
    std::uint32_t hash;
    Link next;
  };

  const Entry& entry(Link link) const { return entries_[link - 1]; }
  Entry& entry(Link link) { return entries_[link - 1]; }
  std::size_t bucket_of(std::uint32_t hash) const { return hash & (buckets_.size() - 1); }

  Link locate(std::string_view key, std::uint32_t hash) const {
    Link link = buckets_.empty() ? none : buckets_[bucket_of(hash)];
    while (link != none &&
           (entry(link).hash != hash || !same_text(entry(link).key.stored_text(), key))) {
      link = entry(link).next;
    }
    return link;
  }

  void insert(Entry&& fresh, std::uint32_t rank);
  void grow();

  std::vector<Entry> entries_;
  std::vector<Link> buckets_;  // Empty until there is a key.
  std::size_t size_ = 0;
  Link vacant_ = none;
  std::uint32_t first_buckets_;
};

}  // namespace spry::state
