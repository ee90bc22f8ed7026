#include "shell/builtins/completion_options.hpp"

#include <algorithm>

#include "shell/builtins/support.hpp"

namespace spry::builtins {
namespace {

constexpr ActionName known_actions[] = {
    {Action::alias, 'a', "alias"},     {Action::builtin, 'b', "builtin"},
    {Action::command, 'c', "command"}, {Action::directory, 'd', "directory"},
    {Action::exported, 'e', "export"}, {Action::file, 'f', "file"},
    {Action::group, 'g', "group"},     {Action::job, 'j', "job"},
    {Action::keyword, 'k', "keyword"}, {Action::service, 's', "service"},
    {Action::user, 'u', "user"},       {Action::variable, 'v', "variable"},
    {Action::arrayvar, 0, "arrayvar"}, {Action::binding, 0, "binding"},
    {Action::disabled, 0, "disabled"}, {Action::enabled, 0, "enabled"},
    {Action::function, 0, "function"}, {Action::helptopic, 0, "helptopic"},
    {Action::hostname, 0, "hostname"}, {Action::running, 0, "running"},
    {Action::setopt, 0, "setopt"},     {Action::shopt, 0, "shopt"},
    {Action::signal, 0, "signal"},     {Action::stopped, 0, "stopped"},
};

/// False after a report.
bool add_to_rule(Context& context, state::CompletionRule& rule, char letter,
                 std::string_view value) {
  if (letter == 'o') {
    const std::uint32_t bit = completion_option_bit(value);
    if (bit == 0) context.complain({value, ": invalid option name"});
    rule.options |= bit;
    return bit != 0;
  }
  if (letter == 'F' && value.find_first_of(" \t\n()<>;&|") != std::string_view::npos) {
    context.complain({"`", value, "': not a valid identifier"});
    return false;
  }
  if (const std::size_t place = state::CompletionRule::text_letters.find(letter);
      place != std::string_view::npos) {
    rule.texts[place] = value;
    return true;
  }
  for (const ActionName& known : known_actions) {
    if (letter == 'A' ? known.name != value : known.letter != letter) continue;
    rule.actions |= action_bit(known.action);
    return true;
  }
  context.complain({value, ": invalid action name"});
  return false;
}

}  // namespace

std::span<const ActionName> action_names() { return known_actions; }

std::uint32_t completion_option_bit(std::string_view name) {
  const auto* found = std::ranges::find(completion_option_names, name);
  return found == std::end(completion_option_names) ? 0 : 1U << (found - completion_option_names);
}

std::optional<CompletionRequest> read_completion_request(Context& context, Arguments arguments,
                                                         std::string_view flags) {
  const std::string letters = concatenate({"abcdefgjksuvo:A:G:W:P:S:X:F:C:", flags});
  OptionReader options(context, arguments, letters.c_str());
  CompletionRequest request;
  while (const char letter = options.next()) {
    if (flags.find(letter) != std::string_view::npos) {
      request.flags += letter;
    } else if (add_to_rule(context, request.rule, letter, options.value())) {
      request.has_rule = true;
    } else {
      return std::nullopt;
    }
  }
  if (options.failed()) return std::nullopt;
  request.operands = options.operands();
  return request;
}

}  // namespace spry::builtins
