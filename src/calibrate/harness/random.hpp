#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>

namespace spry::calibrate {

class Random {
 public:
  explicit Random(std::uint32_t seed) : engine_(seed) {}

  std::size_t below(std::size_t bound) { return engine_() % bound; }
  bool one_in(std::size_t count) { return below(count) == 0; }

  template <typename Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[below(values.size())];
  }

  /// Up to `most` of `pieces`, joined.
  std::string text(std::initializer_list<const char*> pieces, std::size_t most) {
    std::string joined;
    for (std::size_t count = below(most + 1); count > 0; --count) joined += pick(pieces);
    return joined;
  }

 private:
  std::mt19937 engine_;
};

}  // namespace spry::calibrate
