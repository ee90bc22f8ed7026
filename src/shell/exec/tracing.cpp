#include "shell/exec/tracing.hpp"

#include <unistd.h>

#include <climits>

#include "base/quoting.hpp"
#include "base/restore.hpp"
#include "base/utf8.hpp"
#include "shell/exec/prompt_escapes.hpp"
#include "shell/exec/substitutions.hpp"
#include "shell/expand/arithmetic.hpp"
#include "shell/expand/assignments.hpp"
#include "shell/expand/unsplit.hpp"
#include "shell/syntax/listing.hpp"

namespace spry::exec {

namespace {

bool holds_imported_commands(std::string_view prompt, std::string_view imported) {
  return imported.find_first_of("(`") != std::string_view::npos &&
         prompt.find(imported) != std::string_view::npos;
}

}  // namespace

std::string Tracer::prompt() {
  const std::string_view text = state.variables.get("PS4").value_or("");
  // Whoever sets the environment does not thereby get to run commands.
  const bool is_trusted = !holds_imported_commands(text, state.birth.imported_ps4);
  if (!state.rules->traces_in_detail) return substitutions.expand_text(text, is_trusted);
  const std::string shown = substitutions.expand_text(decode_prompt(state, text), is_trusted);
  std::string depth;
  for (int i = 0; i < state.trace_depth && !shown.empty(); ++i) {
    depth.append(shown, 0, utf8::decode(shown).length);
  }
  return depth + shown;
}

int Tracer::descriptor() {
  const auto text =
      state.rules->traces_in_detail ? state.variables.get("BASH_XTRACEFD") : std::nullopt;
  const std::int64_t number = text ? parse_decimal(*text).value_or(-1) : -1;
  const bool is_open = number >= 0 && number <= INT_MAX && io.is_open(static_cast<int>(number));
  return is_open ? static_cast<int>(number) : STDERR_FILENO;
}

void Tracer::show(std::string_view text) {
  if (is_tracing_) return;
  const Restore tracing(is_tracing_, true);
  const std::string line = concatenate({prompt(), text, "\n"});
  const int target = descriptor();
  const io::RedirectionScope scope(io);
  if (redirection_mark) io.redirect(target, io.stream_before(*redirection_mark, target));
  io.write(target, line);
}

void Tracer::show_list(const syntax::Assignment& assignment, expand::List list) {
  const auto quoted = [](std::string_view text) {
    return quoted_as(Quoting::single_quotes, text, false);
  };
  std::string items;
  for (const expand::ListItem& item : list) {
    if (!items.empty()) items += ' ';
    if (item.subscript)
      items += concatenate({"[", quoted(*item.subscript), item.appends ? "]+=" : "]="});
    items += quoted(item.value);
  }
  show(concatenate({assignment.name, assignment.appends ? "+=(" : "=(", items, ")"}));
}

void Tracer::trace(const syntax::Simple& node, Arguments arguments) {
  const bool quotes = state.rules->traces_in_detail;
  if (quotes && arguments.empty()) return;
  std::string line;
  const char* gap = "";
  for (const syntax::Assignment& assignment :
       node.assignments.first(quotes ? 0 : node.assignments.size())) {
    line += concatenate({std::exchange(gap, " "), assignment.name, "=",
                         expander.variable(assignment).value().text()});
  }
  for (const std::string_view argument : arguments) {
    line += std::exchange(gap, " ");
    line += quotes ? quoted_as(Quoting::trace, argument, state.variables.is_utf8()) : argument;
  }
  show(line);
  if (!quotes || (arguments[0] != "export" && arguments[0] != "readonly")) return;
  for (const std::string_view argument : arguments) {
    const std::size_t length = name_length(argument);
    if (length > 0 && argument.substr(length).starts_with('='))
      show_assignment(argument.substr(0, length + 1), argument.substr(length + 1));
  }
}

void Tracer::show_assignment(std::string_view target, std::string_view value) {
  show(concatenate(
      {target, value.empty() ? "" : quoted_as(Quoting::trace, value, state.variables.is_utf8())}));
}

bool Tracer::assign(const syntax::Assignment& assignment) {
  if (assignment.array != nullptr) {
    show(syntax::assignment_listing(assignment));
    return expand::assign(expander, assignment);
  }
  std::string_view value;
  if (const expand::UnsplitScope unsplit(state.variables, assignment.value);
      !expander.text(assignment.value, value))
    return false;
  value = expander.arena().copy(value);
  const auto* subscript = assignment.subscript;
  show_assignment(
      concatenate({assignment.name,
                   subscript != nullptr ? concatenate({"[", subscript->source, "]"}) : "",
                   assignment.appends ? "+=" : "="}),
      value);
  syntax::Part literal;
  literal.quoted = true;
  literal.bytes = value.data();
  literal.size = static_cast<std::uint32_t>(value.size());
  syntax::Assignment expanded = assignment;
  expanded.value = {};
  expanded.value.first = &literal;
  expanded.value.count = 1;
  return expand::assign(expander, expanded);
}

bool Tracer::evaluate(const syntax::Expression& expression, std::int64_t& result) {
  return expand::evaluate_and_show(expander, expression, result, "((",
                                   [this](std::string_view text) {
                                     show(concatenate({"(( ", text, " ))"}));
                                   });
}

}  // namespace spry::exec
