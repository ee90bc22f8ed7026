#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "base/arena.hpp"
#include "shell/pattern/regex/matcher.hpp"
#include "shell/utilities/awk/pattern.hpp"
#include "shell/utilities/host.hpp"

namespace spry::utilities::awk {

/// What all parts of one run share: its budget, its memory, and what the locale lets it do.
class Context {
 public:
  /// A step is about what one node of the program takes.
  static constexpr std::int64_t budget = 6'000'000;

  Context(Host& shell, Dialect language);

  bool is_gawk() const { return dialect == Dialect::gawk; }

  [[gnu::always_inline]] void spend(std::size_t steps) {
    if (!matcher_.spend(steps)) refuse(long_work);
  }
  void spend_on_bytes(std::size_t size) { spend(size / bytes_per_step); }
  void spend_on_scan(std::size_t size) { spend(size / bytes_scanned_per_step); }
  std::int64_t steps_left() const { return matcher_.budget(); }

  /// Whatever repeats calls this, so that other stages run and signals act.
  [[gnu::always_inline]] void tick() {
    if (steps_left() > next_tick_) return;
    next_tick_ = steps_left() - steps_per_tick;
    host.tick();
  }

  /// Refuses now if the work since `steps_left` was `then`, done `times` more, would be long.
  void foresee(std::int64_t then, double times) const;

  /// Memory that lasts as long as the run. It is paid for in steps, which bounds it.
  template <typename T>
  T* allocate(std::size_t count = 1) {
    spend_on_bytes(count * sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    return pool_.allocate_array<T>(count);
  }
  std::string_view keep(std::string_view text);

  /// Takes amortised time for the second and later parts, so that `s = s x` is not quadratic.
  std::string_view join(std::span<const std::string_view> parts);

  /// All text that enters the run must pass through here.
  void admit(std::string_view text);

  /// Refuses unless each byte of `text` is a character to the real program.
  void require_bytes(std::string_view text) {
    if (has_wide_text_) check_ascii(text);
  }

  /// Refuses unless ASCII letters change case as in C.
  void require_plain_alphabet();

  Ref<Pattern> pattern(std::string_view source);
  bool matches(const Pattern& pattern, std::string_view text) {
    return search(pattern, text, regex::Need::existence, 0);
  }

  /// After a match, `start` and `end` give its place.
  bool find(const Pattern& pattern, std::string_view text, std::size_t from = 0) {
    return search(pattern, text, regex::Need::bounds, from);
  }
  std::size_t start() const { return matcher_.start(); }
  std::size_t end() const { return matcher_.end(); }

  Host& host;
  const Dialect dialect;

 private:
  static constexpr std::size_t bytes_per_step = 8;
  static constexpr std::size_t bytes_scanned_per_step = 32;
  static constexpr std::size_t remembered = 8;
  static constexpr std::int64_t steps_per_tick = 300'000;

  /// The unused end of a long text's block.
  struct Room {
    char* next = nullptr;
    std::size_t size = 0;
  };

  struct RecentPattern {
    std::string_view source;
    Ref<Pattern> compiled;
  };

  void check_ascii(std::string_view text);
  bool search(const Pattern& pattern, std::string_view text, regex::Need need, std::size_t from);

  regex::Matcher matcher_{budget};
  std::int64_t next_tick_ = budget - steps_per_tick;
  Arena pool_{2048};
  Room rooms_[remembered];
  RecentPattern patterns_[remembered];
  std::size_t rooms_made_ = 0;
  std::size_t patterns_made_ = 0;
  bool reads_characters_ = false;
  bool has_wide_text_ = false;
  bool has_plain_alphabet_ = false;  // As far as is known.
};

}  // namespace spry::utilities::awk
