#pragma once

#include <optional>
#include <string>

#include "shell/exec/parts.hpp"
#include "shell/expand/assignments.hpp"

namespace spry::exec {

struct TracerUses {
  state::State& state;
  io::Table& io;
  expand::Expander& expander;
  Substitutions& substitutions;
};

/// `set -x`.
class Tracer : TracerUses {
 public:
  explicit Tracer(const TracerUses& uses) : TracerUses(uses) {}

  /// A simple command. Under POSIX its line holds the assignments too.
  [[gnu::cold]] void trace(const syntax::Simple& node, Arguments arguments);

  /// Whether the rest are called for, as they are in bash.
  bool wants_detail() const {
    return state.options.has(state::Option::xtrace) && state.rules->traces_in_detail;
  }

  /// Writes a line, after PS4.
  [[gnu::cold]] void show(std::string_view text);

  /// `target` ends in the equals sign.
  [[gnu::cold]] void show_assignment(std::string_view target, std::string_view value);

  /// The expanded name=(words) of a declaration built-in.
  [[gnu::cold]] void show_list(const syntax::Assignment& assignment, expand::List list);

  /// These trace a piece of work and do it, so that its words are expanded only once.
  [[gnu::cold]] bool assign(const syntax::Assignment& assignment);
  [[gnu::cold]] bool evaluate(const syntax::Expression& expression, std::int64_t& result);

  /// While a command's own redirections are in force: the mark before them, which a trace ignores.
  std::optional<std::size_t> redirection_mark;

 private:
  std::string prompt();
  int descriptor();

  bool is_tracing_ = false;
};

}  // namespace spry::exec
