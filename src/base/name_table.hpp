#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <new>
#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "base/text.hpp"

namespace spry {

/// Base of a NameTable's entries.
struct Named {
  std::string_view name;  // Followed by a NUL.
  Named* next_in_bucket = nullptr;
  Named* older = nullptr;
  std::uint32_t hash = 0;
  std::uint32_t pins = 0;  // While this is not 0, no sweep frees the entry.

  void pin_for_good() { pins |= 1U << 31; }
};

/// Keeps entries from being swept, for as long as it lives. Their table must outlive it.
class Pins {
 public:
  Pins() = default;
  Pins(const Pins&) = delete;
  Pins& operator=(const Pins&) = delete;
  ~Pins() { clear(); }

  /// `arena` must not be released before `clear`.
  void add(Named& entry, Arena& arena) {
    first_ = arena.make<Pin>(&entry, first_);
    ++entry.pins;
  }

  void clear() {
    for (; first_ != nullptr; first_ = first_->next) --first_->entry->pins;
  }

 private:
  struct Pin {
    Named* entry;
    const Pin* next;
  };

  const Pin* first_ = nullptr;
};

/// Interns names. An entry stays where it is until it is swept, so a user may look a name up once
/// and keep the pointer.
template <typename Entry>
class NameTable {
 public:
  NameTable() = default;
  NameTable(const NameTable&) = delete;
  NameTable& operator=(const NameTable&) = delete;
  ~NameTable() { for_each(destroy); }

  std::size_t size() const { return size_; }

  Entry* find(std::string_view name) const { return find(name, hash_text(name)); }

  Entry& intern(std::string_view name) {
    const std::uint32_t hash = hash_text(name);
    Entry* entry = find(name, hash);
    return entry != nullptr ? *entry : add(name, hash);
  }

  /// The newest first. The visitor may add entries, which it is then not given.
  template <typename Visitor>
  void for_each(Visitor visit) const {
    for (Named* entry = newest_; entry != nullptr;) {
      visit(static_cast<Entry&>(*std::exchange(entry, entry->older)));
    }
  }

  /// The entries that `is_wanted` accepts, by name.
  template <typename Predicate>
  std::vector<const Entry*> sorted(Predicate is_wanted) const {
    std::vector<const Entry*> all;
    for_each([&](const Entry& entry) {
      if (is_wanted(entry)) all.push_back(&entry);
    });
    std::sort(all.begin(), all.end(), [](auto* a, auto* b) { return a->name < b->name; });
    return all;
  }

  /// Frees the entries that are not pinned and that `is_vacant` accepts, sparing the oldest
  /// `spared`. Just before that, `forget` may drop what still points to them: see `is_swept`.
  template <typename Predicate, typename Action>
  void sweep(std::size_t spared, Predicate is_vacant, Action forget) {
    Named* swept = nullptr;
    Named** link = &newest_;
    for (std::size_t position = size_; position > spared; --position) {
      Named& entry = **link;
      if (entry.pins != 0 || !is_vacant(static_cast<const Entry&>(entry))) {
        link = &entry.older;
        continue;
      }
      *link = std::exchange(entry.older, std::exchange(swept, &entry));
      remove(entry);
    }
    if (swept != nullptr) forget();
    while (swept != nullptr) destroy(static_cast<Entry&>(*std::exchange(swept, swept->older)));
  }

  static bool is_swept(const Entry* entry) { return entry->next_in_bucket == entry; }

 private:
  Entry* find(std::string_view name, std::uint32_t hash) const {
    if (buckets_.empty()) return nullptr;
    Named* entry = buckets_[hash & (buckets_.size() - 1)];
    while (entry != nullptr && (entry->hash != hash || !same_text(entry->name, name))) {
      entry = entry->next_in_bucket;
    }
    return static_cast<Entry*>(entry);
  }

  [[gnu::noinline]] Entry& add(std::string_view name, std::uint32_t hash) {
    if (size_ >= buckets_.size()) grow();
    auto* entry = new (operator new(sizeof(Entry) + name.size() + 1)) Entry;
    char* const bytes = reinterpret_cast<char*>(entry + 1);
    move_bytes(bytes, name.data(), name.size());
    bytes[name.size()] = '\0';
    entry->name = {bytes, name.size()};
    entry->hash = hash;
    entry->older = std::exchange(newest_, entry);
    link(buckets_, *entry);
    ++size_;
    return *entry;
  }

  void remove(Named& entry) {
    Named** link = &buckets_[entry.hash & (buckets_.size() - 1)];
    while (*link != &entry) link = &(*link)->next_in_bucket;
    *link = std::exchange(entry.next_in_bucket, &entry);
    --size_;
  }

  static void destroy(Entry& entry) {
    entry.~Entry();
    operator delete(&entry);
  }

  void grow() {
    std::vector<Named*> larger(buckets_.empty() ? 128 : buckets_.size() * 4);
    for_each([&](Named& entry) { link(larger, entry); });
    buckets_.swap(larger);
  }

  static void link(std::vector<Named*>& buckets, Named& entry) {
    entry.next_in_bucket = std::exchange(buckets[entry.hash & (buckets.size() - 1)], &entry);
  }

  std::vector<Named*> buckets_;
  Named* newest_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace spry
