#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/ref.hpp"

namespace spry::state {

/// How `complete` or `compgen` is told to find words.
struct CompletionRule {
  /// The options that take a text, in the order in which they are listed.
  static constexpr std::string_view text_letters = "GWPSXCF";

  const std::optional<std::string>& text(char letter) const {
    return texts[text_letters.find(letter)];
  }

  std::uint32_t actions = 0;  // A bit for each name that -A takes.
  std::uint32_t options = 0;  // A bit for each name that -o takes.
  std::array<std::optional<std::string>, text_letters.size()> texts;
  std::uint64_t serial = 0;  // Higher for a command that was first named later.
};

/// The rules that `complete` has set, by command. Copies share them until one is changed.
class Completions {
 public:
  using Rules = std::map<std::string, CompletionRule, std::less<>>;

  /// Null if there has never been one.
  const Rules* rules() const { return shared_ ? &shared_->rules : nullptr; }

  Rules& edit();
  void set(std::string_view command, CompletionRule rule);

 private:
  struct Shared : Counted {
    Rules rules;
    std::uint64_t last_serial = 0;
  };

  Ref<Shared> shared_;
};

}  // namespace spry::state
