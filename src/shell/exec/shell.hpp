#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/arena.hpp"
#include "base/name_table.hpp"
#include "shell/builtins/builtin.hpp"
#include "shell/exec/eval_cache.hpp"
#include "shell/exec/programs.hpp"
#include "shell/exec/sources.hpp"
#include "shell/exec/subshells.hpp"
#include "shell/expand/expander.hpp"
#include "shell/io/table.hpp"
#include "shell/state/state.hpp"
#include "shell/syntax/parser.hpp"
#include "shell/syntax/tree.hpp"

namespace spry::exec {

using state::Flow;

/// What surrounds a command.
class Mode {
 public:
  constexpr Mode() = default;

  /// Its status is being tested, so `set -e` lets it fail.
  constexpr bool is_tested() const { return (bits_ & tested_bit) != 0; }

  /// Nothing follows it in this shell or subshell, so a program may take the shell's place.
  /// It is never so inside a function, an eval or a redirection that is still to be undone.
  constexpr bool is_last() const { return (bits_ & last_bit) != 0; }

  static constexpr Mode condition() { return Mode(tested_bit); }
  constexpr Mode last() const { return Mode(bits_ | last_bit); }
  constexpr Mode not_last() const { return Mode(bits_ & tested_bit); }

 private:
  static constexpr unsigned tested_bit = 1;
  static constexpr unsigned last_bit = 2;

  constexpr explicit Mode(unsigned bits) : bits_(bits) {}

  unsigned bits_ = 0;
};

/// How deep functions, dot scripts, evals and trap actions may nest, all counted together.
constexpr std::uint32_t deepest_call = 10000;

/// The evaluator: runs trees, and chooses how. Each source file of this folder holds one group
/// of its functions. Those that return Flow leave the exit status in the state.
class Shell final : private builtins::Evaluator,
                    private expand::Substituter,
                    private syntax::AliasLookup {
 public:
  Shell() = default;

  // startup.cpp

  /// Sets the variables that a new shell starts with.
  void start_variables(char** environment);

  // scripts.cpp

  /// The operand of -c.
  Flow run_command_string(std::string_view text);

  /// Empty, with errno set, if the file cannot be opened.
  std::optional<Flow> run_file(const char* path, Mode mode = {});
  Flow run_standard_input();

  /// Reads and runs one command. `Flow::error` follows a syntax error too. Empty at the end.
  std::optional<Flow> run_next(syntax::Parser& parser, PromptSource& source);

  syntax::ParserOptions parser_options(bool is_file) const { return {this, 1, is_file}; }

  // expansions.cpp

  /// Expands a prompt, or ENV, as if it were a here-document. After an error, gives it as it is.
  std::string expand_text(std::string_view text);

  // traps.cpp

  /// Runs the traps for signals that have arrived.
  Flow handle_signals();

  // ending.cpp

  /// Runs the EXIT trap, and ends the process with the status in the state.
  [[noreturn]] void exit();

  /// Says so without allocating.
  void report_out_of_memory();

  builtins::Context builtin_context(std::string_view name) {
    return {state, io, *this, expander_, output_, name};
  }

  state::State state;
  io::Table io{state, subshells_};

 private:
  using Arguments = builtins::Arguments;

  /// What a simple command's name turned out to be.
  struct Target {
    const builtins::Builtin* builtin = nullptr;
    state::Command* command = nullptr;  // Null for a name with a slash.
    state::SearchPath path = state::SearchPath::variable;
    bool is_special = false;
    bool is_function = false;
  };

  // control.cpp
  Flow run(const syntax::Node& node, Mode mode);
  Flow run_compound(const syntax::Node& node, Mode mode);
  Flow run_sequence(const syntax::Sequence& node, Mode mode);
  Flow run_and_or(const syntax::AndOr& node, Mode mode);
  Flow run_conditional(const syntax::Conditional& node, Mode mode);
  Flow run_loop(const syntax::Loop& node, Mode mode);
  Flow run_for_loop(const syntax::ForLoop& node, Mode mode);
  Flow run_case(const syntax::CaseClause& node, Mode mode);
  enum class Undo : std::uint8_t { afterwards, never };
  Flow run_redirected(const syntax::Redirected& node, Mode mode, Undo undo = Undo::afterwards);
  Flow define_function(const syntax::FunctionDefinition& node);
  [[gnu::cold]] void remember_programs(const syntax::Node& body);
  bool find_case_item(const syntax::CaseClause& node, std::size_t& index);
  bool loop_goes_on(Flow& flow);
  [[gnu::cold]] Flow fail_expansion();
  [[gnu::cold]] Flow fail(io::Pieces pieces);

  bool is_dry_run() const {
    return state.options.has(state::Option::noexec) &&
           !state.options.has(state::Option::interactive);
  }

  Flow run_pending_traps() {
    if (state::signals::pending() == 0) [[likely]]
      return Flow::next;
    return handle_signals();
  }

  /// What follows a simple command, pipeline or subshell: traps, and `set -e`.
  Flow conclude(Flow flow, Mode mode) {
    if (flow != Flow::next) return flow;
    flow = run_pending_traps();
    const bool stops =
        state.status != 0 && !mode.is_tested() && state.options.has(state::Option::errexit);
    return stops && flow == Flow::next ? Flow::exit : flow;
  }

  /// Whether the shell is on its way out. Its EXIT trap must then see the variables as they are.
  bool is_ending(Flow flow) const {
    return flow == Flow::exit ||
           (flow == Flow::error && !state.options.has(state::Option::interactive));
  }

  /// Counts a loop turn or a call, so that long work can be noticed without reading a clock.
  void tick() {
    if (++ticks_ == 0) [[unlikely]]
      do_periodic_work();
  }
  void do_periodic_work();

  // simple.cpp
  Flow run_simple(const syntax::Simple& node, Mode mode);
  Flow run_general(const syntax::Simple& node, Mode mode);
  Flow run_with_setting(const syntax::Simple& node, const Target& target, Arguments words,
                        Arguments arguments, Mode mode);
  void classify(const syntax::Simple& node);
  Flow dispatch(const Target& target, Arguments arguments, Mode mode, const syntax::Simple& node);
  bool expand_arguments(const syntax::Simple& node, Arguments& arguments);
  bool expand_declaration(const syntax::Simple& node, expand::Expander::FieldList& fields);
  state::Command& command_named(std::string_view name);
  static state::Command& command_of(const syntax::Simple& node);
  Target resolve(const syntax::Simple& node, Arguments& arguments);
  Flow call_function(const state::Command& command, Arguments arguments, Mode mode);
  Flow run_builtin(const Target& target, Arguments arguments, Mode mode);
  bool enter_call();

  // assignments.cpp
  Flow run_assignments(const syntax::Simple& node);
  state::Variable& variable_of(const syntax::Assignment& assignment);
  bool extends_itself(const syntax::Assignment& assignment);
  bool assign(const syntax::Assignment& assignment);
  bool assign_for_command(const syntax::Simple& node, bool temporarily, bool exports);

  // test_shortcuts.cpp
  bool prepare_test(const syntax::Simple& node);
  bool try_test(const syntax::Simple& node);

  // redirections.cpp
  enum class Redirecting : std::uint8_t { done, failed, expansion_failed };
  Redirecting redirect(const syntax::Redirection* first);
  bool open_target(const syntax::Redirection& redirection, std::string_view word,
                   io::StreamRef& stream);
  io::Table::Opened open_without_clobbering(const char* path);

  // subshell_bodies.cpp
  state::Process run_in_subshell(const syntax::Node& body, const SubshellSpec& spec, Mode mode);
  int run_level(Level& level, const syntax::Node& body, Mode mode);
  bool serves_as_subshell(Mode mode) const;
  Flow run_new_subshell(const syntax::Node& node, const syntax::Node& body, Mode mode);
  Flow run_subshell(const syntax::Wrapper& node, Mode mode);

  // pipelines.cpp
  Flow run_pipeline(const syntax::Node& node, syntax::Nodes stages, Mode mode);
  Flow run_in_background(const syntax::Wrapper& node);
  state::Launch launch(const syntax::Node& node, syntax::Nodes stages, SubshellSpec spec,
                       Mode mode);
  const char* reason_to_fork(const syntax::Node& stage, const SubshellSpec& spec, bool is_piped);

  // expansions.cpp
  bool substitute(const syntax::Node* commands, std::string_view& output) override;
  std::optional<std::string_view> home_directory(std::string_view user) override;

  // scripts.cpp
  syntax::Parser::Result parse_next(syntax::Parser& parser, Ref<syntax::Unit>& unit, bool echoes);
  const EvalCache::Entry* cached_tree(std::string_view text);
  Flow run_all(syntax::Parser& parser, const FallibleSource* file, Mode mode);
  Flow run_text(std::string_view text, Mode mode);
  Flow run_parsed(const Ref<syntax::Unit>& unit, const syntax::Node& command, Mode mode);
  [[gnu::cold]] Flow run_past_errors(const Ref<syntax::Unit>& unit, const syntax::Node& command);
  [[gnu::cold]] void write_diagnostic(const syntax::SyntaxError& error);
  Flow report_syntax_error(const syntax::SyntaxError& error);
  builtins::Result evaluate(std::string_view text) override;
  builtins::Result source(const char* path) override;
  builtins::Result replace_shell(Arguments command) override;
  void detach(const char* reason) override { subshells_.detach_innermost(reason); }
  void detach_all(const char* reason) override { subshells_.detach_all(reason); }

  // The aliases, for the parser.
  bool any() const override { return !state.aliases.all().empty(); }
  std::optional<std::string_view> find(std::string_view name) const override {
    return state.aliases.find(name);
  }

  // traps.cpp
  Flow run_trap(int condition);
  bool is_interrupted();
  void run_exit_trap();

  // ending.cpp
  [[noreturn]] void end_process(int wait_status);

  // tracing.cpp
  [[gnu::cold]] void trace(const syntax::Simple& node, Arguments arguments,
                           std::size_t redirection_mark);

  Arena arena_{2048};
  Subshells subshells_{state, io};
  expand::Expander expander_{state, io, *this, arena_};
  Programs programs_{state, io, subshells_, arena_};
  Buffer output_;
  EvalCache eval_cache_;
  NameTable<Named> origins_;
  std::string_view imported_ps4_;
  Mode builtin_mode_;  // Of the running built-in, for `eval` and `.`.
  int substitution_status_ = 0;
  bool may_substitute_ = true;
  bool is_tracing_ = false;
  std::uint8_t ticks_ = 0;
};

}  // namespace spry::exec
