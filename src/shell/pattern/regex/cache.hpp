#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "base/ref.hpp"

namespace spry::regex {

/// Remembers what recent source texts compiled to, in bounded memory. T has `footprint()`.
template <typename T, std::size_t capacity = std::size_t{256} << 10>
class Cache {
 public:
  /// The process's cache of T. It is made on first use and never destroyed, so it costs nothing
  /// at start or exit.
  static Cache& instance() {
    static Cache* cache = nullptr;
    if (cache == nullptr) cache = new Cache;
    return *cache;
  }

  /// `mode` stands for whatever else the result of `compile()` depends on.
  template <typename Compile>
  Ref<T> get(std::string_view source, unsigned mode, Compile compile) {
    // There are two places for each, so that two texts used in turn do not evict each other.
    const std::size_t slot = (std::hash<std::string_view>()(source) + mode) % slots;
    Entry& entry = entries_[slot];
    Entry& other = entries_[slot ^ 1U];
    for (const Entry* known : {&entry, &other}) {
      if (known->compiled && known->mode == mode && known->source == source) return known->compiled;
    }
    Ref<T> compiled = compile();
    if (!compiled) return compiled;
    const std::size_t footprint = source.size() + compiled->footprint();
    if (footprint > capacity / 4) return compiled;
    if (entry.compiled) std::swap(entry, other);
    evict(entry);
    while (footprint_ + footprint > capacity) evict(entries_[next_victim_++ % slots]);
    entry.source = source;
    entry.compiled = compiled;
    entry.mode = mode;
    entry.footprint = footprint;
    footprint_ += footprint;
    return compiled;
  }

 private:
  static constexpr std::size_t slots = 64;

  struct Entry {
    std::string source;
    Ref<T> compiled;
    unsigned mode = 0;
    std::size_t footprint = 0;
  };

  void evict(Entry& entry) {
    footprint_ -= std::exchange(entry.footprint, 0);
    entry.compiled = {};
    std::string().swap(entry.source);
  }

  Entry entries_[slots];
  std::size_t footprint_ = 0;
  std::size_t next_victim_ = 0;
};

}  // namespace spry::regex
