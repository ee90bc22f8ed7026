#pragma once

namespace spry::exec {

/// What surrounds a command.
class Mode {
 public:
  constexpr Mode() = default;

  /// Its status is being tested, so `set -e` lets it fail.
  constexpr bool is_tested() const { return (bits_ & tested_bit) != 0; }

  /// That, or only this very command may fail.
  constexpr bool may_fail() const { return (bits_ & (tested_bit | spared_bit)) != 0; }

  /// Nothing follows it in this shell or subshell, so a program may take the shell's place.
  /// It is never so inside a function, an eval or a redirection that is still to be undone.
  constexpr bool is_last() const { return (bits_ & last_bit) != 0; }

  /// It is the whole of a subshell that has just begun. Traps that came from outside then keep
  /// neither parentheses nor a program from taking that subshell's place.
  constexpr bool is_alone() const { return (bits_ & alone_bit) != 0; }

  static constexpr Mode condition() { return Mode(tested_bit); }
  constexpr Mode spared() const { return Mode(bits_ | spared_bit); }
  constexpr Mode alone() const { return Mode(bits_ | alone_bit); }
  constexpr Mode last() const { return Mode((bits_ & tested_bit) | last_bit); }
  constexpr Mode not_last() const { return Mode(bits_ & tested_bit); }

 private:
  static constexpr unsigned tested_bit = 1;
  static constexpr unsigned last_bit = 2;
  static constexpr unsigned spared_bit = 4;
  static constexpr unsigned alone_bit = 8;

  constexpr explicit Mode(unsigned bits) : bits_(bits) {}

  unsigned bits_ = 0;
};

/// What the command that is being expanded shares with its substitutions and its built-in.
struct Running {
  Mode mode;
  int substitution_status = 0;
};

}  // namespace spry::exec
