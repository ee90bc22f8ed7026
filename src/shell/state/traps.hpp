#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/ref.hpp"
#include "shell/state/signals.hpp"

namespace spry::state {

/// The trap actions. A condition is a signal number, or `on_exit`.
class Traps {
 public:
  static constexpr int on_exit = 0;

  /// What to run: empty to ignore, and null for the default.
  const std::string* action(int condition) const {
    const std::string* shown = listed(condition);
    return inherited_ && shown != nullptr && !shown->empty() ? nullptr : shown;
  }

  /// What `trap` prints. A subshell shows its parent's traps until it sets one of its own.
  const std::string* listed(int condition) const {
    if (!table_) return nullptr;
    const auto& entry = table_->actions[static_cast<std::size_t>(condition)];
    return entry ? &*entry : nullptr;
  }

  /// Whether any action could still run.
  bool any_active() const { return table_ && !inherited_ && table_->active > 0; }

  /// No action means the default. For a signal this also sets the process's disposition,
  /// which cannot be undone: detach first.
  void set(int condition, std::optional<std::string_view> action);

  /// Stops a subshell listing its parent's traps, as `set` does.
  void disinherit() { own_table(); }

  void enter_subshell() { inherited_ = true; }

 private:
  struct Table : Counted {
    std::array<std::optional<std::string>, signals::highest + 1> actions;
    int active = 0;
  };

  Table& own_table();

  Ref<Table> table_;
  bool inherited_ = false;
};

}  // namespace spry::state
