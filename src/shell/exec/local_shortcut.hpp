#pragma once

#include <span>
#include <string_view>

#include "shell/exec/parts.hpp"

namespace spry::exec {

/// bash's `local` with only names and name=word. It goes from the tree to the variables, without
/// making arguments and reading them again. Temporaries go in the expander's arena.
class LocalShortcut {
 public:
  /// Whether a command that is named `local` has that form.
  static bool suits(const syntax::Simple& node);

  LocalShortcut(expand::Expander& expander, const syntax::Simple& node);

  /// False where the built-in would have more to do, or something to refuse.
  bool applies() const { return applies_; }

  /// False after an error.
  bool expand_values();
  void declare();

 private:
  struct Local {
    state::Variable* variable;
    const syntax::Assignment* assignment;  // Null for a name alone.
    std::string_view value;
  };

  expand::Expander& expander_;
  std::span<Local> locals_;
  bool applies_;
};

}  // namespace spry::exec
