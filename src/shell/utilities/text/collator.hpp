#pragma once

#include <optional>
#include <string_view>

#include "base/arena.hpp"
#include "shell/pattern/collation.hpp"
#include "shell/utilities/host.hpp"

namespace spry::utilities {

/// The order in which the real program's strcoll puts texts.
class Collator {
 public:
  explicit Collator(Host& host);

  /// Whether we know the order of the lines of `text`, and of their parts.
  bool knows(std::string_view text) const;

  /// If not, keys take about 50 ns a byte to make.
  bool orders_by_bytes() const { return !collation_ || collation_->number() == 0; }

  /// Something that compares by its bytes as `text` does in the locale. It lasts as long as both
  /// this object and `text` do.
  std::string_view key(std::string_view text) {
    return orders_by_bytes() ? text : collation_->key(text, keys_);
  }

 private:
  Host& host_;
  std::optional<pattern::Collation> collation_;  // For a language's locale.
  Arena keys_;
};

}  // namespace spry::utilities
