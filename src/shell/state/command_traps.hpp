#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/ref.hpp"
#include "shell/state/options.hpp"

namespace spry::state {

/// bash's traps that follow commands rather than signals.
class CommandTraps {
 public:
  enum Event : std::uint8_t { on_debug, on_error, on_return };
  static constexpr Event events[] = {on_debug, on_error, on_return};
  static constexpr std::string_view names[] = {"DEBUG", "ERR", "RETURN"};

  /// Whether functions and subshells keep the trap.
  static bool is_inherited(Event event, const Options& options) {
    return options.has(event == on_error ? Option::errtrace : Option::functrace);
  }

  bool any_armed() const { return armed_ != 0; }
  bool is_armed(Event event) const { return (armed_ & bit(event)) != 0; }

  /// What `trap` prints, or null. A subshell shows its parent's, though they are not armed.
  const std::string* action(Event event) const {
    const bool has_one = table_ && table_->actions[event] && (hidden_ & bit(event)) == 0;
    return has_one ? &*table_->actions[event] : nullptr;
  }

  /// No action removes the trap.
  void set(Event event, std::optional<std::string_view> text) {
    if (!table_ || table_->is_shared())
      table_ = table_ ? make_ref<Table>(*table_) : make_ref<Table>();
    table_->actions[event] = text;
    hidden_ &= static_cast<std::uint8_t>(~bit(event));
    disarm(event);
    if (text && !text->empty()) armed_ |= bit(event);
  }

  /// A set of events.
  using Events = std::uint8_t;

  /// Those that are armed, and that a call would not inherit.
  Events uninherited(const Options& options) const {
    Events found = 0;
    for (const Event event : events) {
      if (!is_inherited(event, options)) found |= bit(event);
    }
    return found & armed_;
  }

  void hide(Events chosen) {
    hidden_ |= chosen;
    armed_ &= static_cast<Events>(~chosen);
  }

  /// After the call: brings them back from `before`, unless the call has set its own.
  void reveal(Events chosen, const CommandTraps& before) {
    for (const Event event : events) {
      if ((chosen & bit(event)) == 0 || action(event) != nullptr) continue;
      if (table_.get() != before.table_.get()) set(event, *before.action(event));
      hidden_ &= static_cast<Events>(~bit(event));
      armed_ |= bit(event);
    }
  }

  /// The same, but whatever the call has set is lost.
  void reinstate(Event event, const CommandTraps& before) {
    if (action(event) != nullptr) set(event, std::nullopt);
    reveal(bit(event), before);
  }

  void reveal_all() { armed_ |= std::exchange(hidden_, {}); }

  void enter_subshell(const Options& options) {
    if (any_armed()) armed_ &= static_cast<Events>(~uninherited(options));
  }

  /// Those whose actions are running, and so do not run again.
  std::uint8_t running = 0;

  static constexpr std::uint8_t bit(Event event) { return static_cast<std::uint8_t>(1U << event); }

 private:
  struct Table : Counted {
    std::array<std::optional<std::string>, 3> actions;
  };

  void disarm(Event event) { armed_ &= static_cast<std::uint8_t>(~bit(event)); }

  std::uint8_t armed_ = 0;
  std::uint8_t hidden_ = 0;
  Ref<Table> table_;
};

}  // namespace spry::state
