#include "shell/exec/scripts.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "base/restore.hpp"
#include "base/stack_guard.hpp"
#include "base/utf8.hpp"
#include "shell/exec/calls.hpp"
#include "shell/exec/exits.hpp"
#include "shell/exec/subshells.hpp"
#include "shell/exec/traps.hpp"
#include "shell/exec/walker.hpp"
#include "shell/profile/hooks.hpp"
#include "shell/state/name_sweeper.hpp"
#include "sys/error.hpp"

namespace spry::exec {

using state::Option;
using Status = syntax::Parser::Status;

namespace {

constexpr int status_unreadable_input = 128;

/// A line of spaces that ends in a caret under `column`, keeping tabs so that it lines up.
std::string caret_under(std::string_view line, std::uint32_t column) {
  std::string marks;
  for (const char c : line) {
    if (utf8::is_continuation(c)) continue;
    if (marks.size() + 1 >= column) break;
    marks += c == '\t' ? '\t' : ' ';
  }
  return marks + "^\n";
}

/// What stands between the file's name and the message.
std::string lead_of(const syntax::SyntaxError& error, const state::Rules& rules) {
  if (!rules.bash_messages)
    return concatenate({":", Decimal(error.line), ":", Decimal(error.column), ": "});
  const bool names_its_kind =
      error.message.starts_with("warning") || error.context == syntax::SyntaxError::Context::file;
  return concatenate({": line ", Decimal(error.line), names_its_kind ? ": " : ": syntax error: "});
}

/// An eval, a trap's action or a dot script. It undoes the redirections that `return` leaves.
class OpenText {
 public:
  OpenText(state::State& state, io::Table& io)
      : depth_(state.texts.depth, state.texts.depth + 1),
        is_inside_(state.is_inside_text, true),
        redirections_(io) {}

 private:
  Restore<std::uint32_t> depth_;
  Restore<bool> is_inside_;
  io::RedirectionScope redirections_;
};

}  // namespace

void Scripts::write_diagnostic(const syntax::SyntaxError& error) {
  std::string message = concatenate({state.origin.empty() ? state.shell_name : state.origin,
                                     lead_of(error, *state.rules), error.message, "\n"});
  if (io.is_terminal(STDERR_FILENO) && !error.source_line.empty()) {
    message += concatenate({error.source_line, "\n", caret_under(error.source_line, error.column)});
  }
  io.write_message(message);
}

Flow Scripts::report_syntax_error(const syntax::SyntaxError& error) {
  write_diagnostic(error);
  state.status = state::status_error;
  return Flow::error;
}

Flow Scripts::run_parsed(const Ref<syntax::Unit>& unit, const syntax::Node& command, Mode mode) {
  if (is_dry_run(state)) return Flow::next;
  unit->origin = state.origin;
  const Restore current(expander.unit, unit.get());
  const Flow flow = walker.run(command, mode);
  state.recent.outlive(unit);
  return flow;
}

/// An interactive shell does not end on an error, even with no prompt to go back to.
Flow Scripts::run_past_errors(const Ref<syntax::Unit>& unit, const syntax::Node& command) {
  const syntax::Node* whole = &command;
  const bool is_list = command.kind == syntax::NodeKind::sequence;
  for (const syntax::Node* each :
       is_list ? command.as<syntax::Sequence>().commands : syntax::Nodes(&whole, 1)) {
    const Flow flow = run_parsed(unit, *each, {});
    if (flow != Flow::next && flow != Flow::error && flow != Flow::abandon) return flow;
  }
  return Flow::next;
}

bool Scripts::may_use_cache() const {
  return !any() && !state.options.has(Option::verbose) && state.variables.shortcuts().interpreter;
}

void Scripts::echo(std::string_view text) {
  const bool ends_line = state.rules->verbose_shows_evals && !text.empty() && !text.ends_with('\n');
  io.write(STDERR_FILENO, concatenate({text, ends_line ? "\n" : ""}));
}

/// `unit` is used again unless something still needs it. `known` is null if nothing is cached.
syntax::Parser::Result Scripts::parse_next(syntax::Parser& parser, Ref<syntax::Unit>& unit,
                                           KnownFile* known, bool echoes) {
  follow_options(parser.options());
  if (known != nullptr && !may_use_cache()) known = nullptr;
  if (const ParsedText* parsed =
          known != nullptr ? ParseCache::pass_known(*known, parser) : nullptr) {
    unit = parsed->unit;
    return {Status::command, parsed->command};
  }
  if (unit && !unit->is_shared()) {
    unit->clear();
  } else {
    unit = make_ref<syntax::Unit>();
  }
  if (echoes || known != nullptr) parser.keep_text(true);
  const std::uint32_t line = parser.line();
  const syntax::Parser::Result result = parser.next(unit->arena);
  if (echoes) echo(parser.last_text());
  if (parser.has_warning()) [[unlikely]]
    write_diagnostic(parser.error());
  if (known != nullptr && result.command != nullptr)
    cache_.keep(*known, parser, line, *result.command, unit);
  return result;
}

std::optional<Flow> Scripts::run_next(syntax::Parser& parser, PromptSource& source) {
  Ref<syntax::Unit> unit;
  const auto [status, command] =
      parse_next(parser, unit, nullptr, state.options.has(Option::verbose));
  if (!source.submit(command)) return Flow::interrupt;
  if (status == Status::end) return std::nullopt;
  if (status == Status::error) return report_syntax_error(parser.error());
  return status == Status::command ? run_parsed(unit, *command, {}) : Flow::next;
}

/// Gives Flow::next if the rest of the input is to be read.
Flow Scripts::after_syntax_error(syntax::Parser& parser) {
  using Context = syntax::SyntaxError::Context;
  const Flow flow = report_syntax_error(parser.error());
  const Context context =
      state.rules->errors_pass_builtins ? parser.error().context : Context::command;
  if (context == Context::file) state.status = state::status_cannot_run;
  if (context == Context::command || context == Context::file ||
      (context == Context::substitution && state.call_depth == 0))
    return flow;
  state.status = 1;
  if (context == Context::substitution || is_dry_run(state) || state.options.has(Option::posix))
    return after_command(flow);
  parser.recover();
  return after_command(Flow::abandon);
}

/// What a reader of commands makes of the way in which one has ended.
Flow Scripts::after_command(Flow flow) const {
  if (flow == Flow::error && state.rules->errors_pass_builtins && state.call_depth > 0) {
    // Such an error ends the trap on EXIT, but only `set -e` lets it choose the status.
    if (state.is_exiting && !exits_on_failure(state)) state.status = state.status_before_trap;
    return state.options.has(Option::interactive) && !state.is_in_subshell()
               ? Flow::abandon
               : exits.on_error_in_text();
  }
  return flow == Flow::abandon && !state.is_in_subshell() ? Flow::next : flow;
}

Flow Scripts::run_all(syntax::Parser& parser, const Input& input, Mode mode) {
  const FallibleSource* const file = input.file;
  Ref<syntax::Unit> unit;
  state::NameSweeper sweeper(state);
  const bool may_echo = file != nullptr || state.rules->verbose_shows_evals;
  for (bool has_run = false;; sweeper.turn(state)) {
    if (file != nullptr) profile::parsing_starts();
    const auto [status, command] =
        parse_next(parser, unit, input.known, may_echo && state.options.has(Option::verbose));
    if (file != nullptr && file->error() != 0) {
      fail(state, io, {"cannot read commands: ", sys::error_text(file->error())});
      if (state.call_depth == 0) state.status = status_unreadable_input;
      return Flow::error;
    }
    if (status == Status::error) {
      if (const Flow flow = after_syntax_error(parser); flow != Flow::next) return flow;
      has_run = true;
      continue;
    }
    if (status == Status::blank) continue;
    if (status == Status::end) {
      if (!has_run) state.status = 0;
      return Flow::next;
    }
    if (file != nullptr && state.call_depth == 0) state.jobs_keep_input = false;
    const bool is_final = file == nullptr && parser.chunk_is_spent();
    const bool survives_errors = state.options.has(Option::interactive) && state.call_depth == 0;
    const Flow flow =
        survives_errors
            ? run_past_errors(unit, *command)
            : after_command(run_parsed(unit, *command, is_final ? mode : mode.not_last()));
    if (flow != Flow::next || is_final) return flow;
    if (state.options.has(Option::onecmd) && state.call_depth == 0) return Flow::exit;
    has_run = true;
  }
}

Flow Scripts::run_command_string(std::string_view text) {
  syntax::TextSource source(text);
  syntax::Parser parser(source, parser_options(false));
  const OpenText open(state, io);
  const Flow flow =
      run_all(parser, {}, state.options.has(Option::interactive) ? Mode() : Mode().last());
  if (flow == Flow::error && state.status == 1 && !exits_on_failure(state))
    state.status = state.rules->command_string_error_status;
  return flow;
}

Flow Scripts::run_standard_input() {
  InputSource source(io);
  syntax::Parser parser(source, parser_options(true));
  return run_all(parser, {&source}, {});
}

std::optional<Flow> Scripts::run_file(const char* path, Mode mode, const Arguments* sourced_with) {
  auto [stream, error] = io.open(path, O_RDONLY);
  FileSource source(io, std::move(stream));
  if (error == 0) error = source.start(state.call_depth);
  if (error != 0) {
    errno = error;
    return std::nullopt;
  }
  syntax::Parser parser(source, parser_options(true));
  KnownFile& known = cache_.file(path);
  const std::string_view file = known.name;
  using Kind = state::Frame::Kind;
  const state::Frame frame =
      sourced_with != nullptr
          ? state::Frame{Kind::sourced, state.line, "source", file, *sourced_with, state.frame}
          : state::Frame{Kind::main, 0, "main", file, state.parameters.items(), nullptr};
  const Restore innermost(state.frame, &frame);
  const Restore origin(state.origin, file);
  const Restore line(state.line, 0);
  const Input input{&source, std::exchange(known.has_run, true) ? &known : nullptr};
  // The file's frame is still there for the EXIT trap.
  if (sourced_with != nullptr) return exits.after_text(run_sourced(parser, input, mode));
  if (input.known == nullptr && state.shares_process_with_parent_shell()) detach_if_long(path);
  const Flow flow = run_all(parser, input, mode);
  return flow == Flow::next || is_ending(state, flow) ? exits.here() : flow;
}

/// A long script nearly always comes to need a process, and a later fork would have to copy all its
/// trees. One that is run again stays, so that its trees can be kept.
void Scripts::detach_if_long(const char* path) {
  constexpr off_t long_script = off_t{96} * 1024;
  struct stat status {};
  if (io.stat(path, status) == 0 && status.st_size >= long_script)
    subshells.shell_pid("a nested shell's script is long");
}

Flow Scripts::run_sourced(syntax::Parser& parser, const Input& input, Mode mode) {
  const OpenText text(state, io);
  const state::CommandKeeper command(state.recent);
  return run_all(parser, input, mode);
}

Flow Scripts::run_text(std::string_view text, Mode mode) {
  if (stack_is_low()) [[unlikely]]
    return on_fresh_stack([&] { return run_text(text, mode); });
  if (!calls.may_go_deeper()) return Flow::error;
  const Restore depth(state.call_depth, state.call_depth + 1);
  const Restore traced(state.trace_depth, state.trace_depth + 1);
  const OpenText open(state, io);
  const syntax::ParserOptions options = options_for_text();
  if (const ParsedText* known =
          may_use_cache() ? cache_.of_eval(text, state.origin, options) : nullptr) {
    return after_command(run_parsed(Ref(known->unit), *known->command, mode));
  }
  syntax::TextSource source(text);
  syntax::Parser parser(source, options);
  return run_all(parser, {}, mode);
}

void Scripts::follow_options(syntax::ParserOptions& options) const {
  options.dialect = state.rules->dialect;
  options.extglob = state.options.has(state::Shopt::extglob);
  options.is_utf8 = options.dialect == syntax::Dialect::posix || state.variables.is_utf8();
  options.posix_mode = state.options.has(Option::posix);
}

syntax::ParserOptions Scripts::parser_options(bool is_file) const {
  syntax::ParserOptions options{this, 1, is_file};
  follow_options(options);
  return options;
}

syntax::ParserOptions Scripts::options_for_text() const {
  syntax::ParserOptions options = parser_options(false);
  options.first_line = std::max(state.line, 1U);
  return options;
}

std::optional<Flow> Scripts::source(const char* path, Arguments arguments, Mode mode) {
  using state::CommandTraps;
  if (stack_is_low()) [[unlikely]]
    return on_fresh_stack([&] { return source(path, arguments, mode); });
  if (!calls.may_go_deeper()) return Flow::error;
  const Restore depth(state.call_depth, state.call_depth + 1);
  const Restore traced(state.trace_depth, state.trace_depth + 1);
  const CommandTraps before = state.command_traps;
  const CommandTraps::Events hidden =
      before.uninherited(state.options) & CommandTraps::bit(CommandTraps::on_debug);
  state.command_traps.hide(hidden);
  std::optional<Flow> flow = run_file(path, mode, &arguments);
  if (flow == Flow::next || flow == Flow::return_from_call) flow = traps.end_call(*flow);
  state.command_traps.reveal(hidden, before);
  return flow;
}

}  // namespace spry::exec
