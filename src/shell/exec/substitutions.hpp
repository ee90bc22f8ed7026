#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shell/exec/parts.hpp"
#include "shell/exec/subshells.hpp"

namespace spry::exec {

struct SubstitutionsUses {
  state::State& state;
  io::Table& io;
  Arena& arena;
  expand::Expander& expander;
  Subshells& subshells;
  Programs& programs;
  TrapRunner& traps;
  SubshellBodies& bodies;
  Scripts& scripts;
  Running& running;
};

/// The parts of expansion that run commands or parse text.
class Substitutions final : public expand::Substituter, SubstitutionsUses {
 public:
  explicit Substitutions(const SubstitutionsUses& uses) : SubstitutionsUses(uses) {}

  bool substitute(const syntax::Node* commands, std::string_view& output) override;
  pid_t shell_pid() override { return subshells.shell_pid(); }
  bool substitute_process(const syntax::Node* commands, bool is_output,
                          std::string_view& path) override;
  std::string_view expand_prompt(std::string_view text) override;
  std::optional<std::string_view> home_directory(std::string_view user) override;

  /// Expands a prompt, or ENV, as if it were a here-document. After an error, gives it as it is.
  /// Unless `runs_commands`, a command substitution in it gives nothing.
  std::string expand_text(std::string_view text, bool runs_commands = true);

 private:
  void take_status(int status);
  Mode enter_body(const syntax::Node* commands, Mode outer);
  bool substitute_file(const syntax::Redirection& redirection, std::string_view& output);
  std::string_view keep_as_text(Buffer& bytes);
  void start_aside(const syntax::Node* commands, SubshellSpec spec);

  bool may_substitute_ = true;
};

}  // namespace spry::exec
