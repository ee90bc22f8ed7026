#pragma once

#include <optional>
#include <string_view>

#include "shell/exec/parse_cache.hpp"
#include "shell/exec/parts.hpp"
#include "shell/exec/sources.hpp"
#include "shell/syntax/parser.hpp"

namespace spry::exec {

struct ScriptsUses {
  state::State& state;
  io::Table& io;
  expand::Expander& expander;
  Walker& walker;
  Calls& calls;
  TrapRunner& traps;
  Exits& exits;
  Subshells& subshells;
};

/// Reads commands from text and files, and runs them.
class Scripts final : syntax::AliasLookup, ScriptsUses {
 public:
  explicit Scripts(const ScriptsUses& uses) : ScriptsUses(uses) {}

  /// The operand of -c.
  Flow run_command_string(std::string_view text);

  /// Empty, with errno set, if the file cannot be opened.
  std::optional<Flow> run_script(const char* path) { return run_file(path, {}, nullptr); }
  Flow run_standard_input();

  /// Reads and runs one command. `Flow::error` follows a syntax error too. Empty at the end.
  std::optional<Flow> run_next(syntax::Parser& parser, PromptSource& source);

  /// For `eval` and trap actions.
  Flow run_text(std::string_view text, Mode mode);

  /// A dot script or a start-up file; empty as for `run_script`. `arguments` are only for its
  /// frame.
  std::optional<Flow> source(const char* path, Arguments arguments = {}, Mode mode = {});

  syntax::ParserOptions parser_options(bool is_file) const;

  /// For text that the running command has made.
  syntax::ParserOptions options_for_text() const;

 private:
  struct Input {
    const FallibleSource* file = nullptr;  // Null for text in memory.
    KnownFile* known = nullptr;            // Null unless its trees are worth keeping.
  };

  void follow_options(syntax::ParserOptions& options) const;
  bool may_use_cache() const;
  [[gnu::cold]] void echo(std::string_view text);
  [[gnu::cold]] Flow after_syntax_error(syntax::Parser& parser);
  Flow after_command(Flow flow) const;
  std::optional<Flow> run_file(const char* path, Mode mode, const Arguments* sourced_with);
  syntax::Parser::Result parse_next(syntax::Parser& parser, Ref<syntax::Unit>& unit,
                                    KnownFile* known, bool echoes);
  Flow run_all(syntax::Parser& parser, const Input& input, Mode mode);
  void detach_if_long(const char* path);
  Flow run_sourced(syntax::Parser& parser, const Input& input, Mode mode);
  Flow run_parsed(const Ref<syntax::Unit>& unit, const syntax::Node& command, Mode mode);
  [[gnu::cold]] Flow run_past_errors(const Ref<syntax::Unit>& unit, const syntax::Node& command);
  [[gnu::cold]] void write_diagnostic(const syntax::SyntaxError& error);
  Flow report_syntax_error(const syntax::SyntaxError& error);

  // The aliases, for the parser.
  bool any() const override { return !state.aliases.all().empty() && state.expands_aliases(); }
  std::optional<std::string_view> find(std::string_view name) const override {
    return state.aliases.find(name);
  }

  ParseCache cache_;
};

}  // namespace spry::exec
