#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/name_table.hpp"
#include "base/ref.hpp"
#include "shell/syntax/tree.hpp"

namespace spry::state {

struct Function {
  const syntax::Node* body = nullptr;  // Null if there is no such function.
  Ref<syntax::Unit> unit;
  std::uint32_t line = 0;  // Of its definition.
  std::uint32_t body_line = 0;
};

/// What a command name means. It changes only through Commands.
class Command : public Named {
 public:
  /// Those of a function. They go when it does.
  using Attributes = std::uint8_t;
  static constexpr Attributes exported = 1;
  static constexpr Attributes readonly = 2;
  static constexpr Attributes traced = 4;

  const Function& function() const { return meaning_.function; }
  bool has(Attributes attributes) const { return (meaning_.attributes & attributes) != 0; }

  /// For the evaluator to keep what never changes: the built-in and the utility of this name.
  const void* builtin = nullptr;
  const void* utility = nullptr;
  bool is_classified = false;

 private:
  friend class Commands;

  struct Meaning {
    Function function;
    std::string location;
    std::uint64_t search_generation = 0;
    std::uint32_t saved_at_depth = 0;
    std::uint32_t hits = 0;
    Attributes attributes = 0;
  };

  Meaning meaning_;
};

/// Functions and remembered locations, and the journal that undoes a subshell's changes to them.
class Commands {
 public:
  /// `search_generation` is the one in Settings.
  explicit Commands(const std::uint64_t& search_generation) : generation_(search_generation) {}

  Commands(const Commands&) = delete;
  Commands& operator=(const Commands&) = delete;
  ~Commands();

  /// The entry for `name`: valid for good, until the running command ends, or while `unit` is.
  Command& operator[](std::string_view name) {
    Command& command = named(name);
    command.pin_for_good();
    return command;
  }
  Command& named(std::string_view name) { return table_.intern(name); }
  template <typename Unit>
  Command& pinned(std::string_view name, Unit& unit) {
    Command& command = named(name);
    unit.pins.add(command, unit.arena);
    return command;
  }

  Command* find(std::string_view name) const { return table_.find(name); }

  /// An empty Function removes it.
  void define(Command& command, Function function);
  void change_attributes(Command& command, Command::Attributes added, Command::Attributes removed);

  /// Those with a function, sorted by name.
  std::vector<const Command*> functions() const;

  /// Removes every function, until the subshell ends: for a new shell.
  void hide_all();

  /// Null if none is remembered.
  const char* location(const Command& command) const {
    const Command::Meaning& meaning = command.meaning_;
    return meaning.search_generation == generation_ ? meaning.location.c_str() : nullptr;
  }
  void remember(Command& command, std::string_view location);
  void forget(Command& command);

  /// How often the location has been asked for. A subshell counts only for those that it has found
  /// itself, which spares it the journal.
  std::uint32_t hits(const Command& command) const { return command.meaning_.hits; }
  void count_hit(Command& command) const {
    if (command.meaning_.saved_at_depth == depth_) ++command.meaning_.hits;
  }

  /// Those with a location, sorted by name.
  std::vector<const Command*> remembered() const;

  template <typename Visitor>
  void for_each(Visitor visit) const {
    table_.for_each(visit);
  }

  /// For NameSweeper.
  std::size_t slots() const { return table_.size(); }
  std::size_t cost_of_sweep() const { return journal_.size(); }
  void sweep(std::size_t spared);

  std::size_t enter_subshell() {
    ++depth_;
    return journal_.size();
  }
  void leave_subshell(std::size_t mark);

 private:
  struct Saved {
    Command* command;
    Command::Meaning meaning;
  };

  Command::Meaning& change(Command& command);

  const std::uint64_t& generation_;
  std::uint32_t depth_ = 0;
  NameTable<Command> table_;
  std::vector<Saved> journal_;
};

}  // namespace spry::state
