// complete and compopt. They keep rules for scripts to read back; the prompt's editor uses none.

#include <algorithm>
#include <vector>

#include "base/quoting.hpp"
#include "shell/builtins/all.hpp"
#include "shell/builtins/completion_options.hpp"
#include "shell/builtins/help.hpp"
#include "shell/builtins/support.hpp"

namespace spry::builtins {
namespace {

using state::CompletionRule;

/// The names under which bash keeps the rules of -D, -E and -I, and which its messages show.
constexpr std::string_view special_flags = "DEI";
constexpr std::string_view special_commands[] = {"_DefaultCmD_", "_EmptycmD_", "_InitialWorD_"};

Arguments commands_named(std::string_view flags, Arguments operands) {
  for (std::size_t i = 0; i < special_flags.size(); ++i) {
    if (flags.find(special_flags[i]) != std::string_view::npos) return {&special_commands[i], 1};
  }
  return operands;
}

void print_command_name(Context& context, std::string_view command) {
  const auto* special = std::ranges::find(special_commands, command);
  if (special != std::end(special_commands)) {
    print(context,
          {" -", special_flags.substr(static_cast<std::size_t>(special - special_commands), 1),
           "\n"});
  } else {
    print(context, {" ", quoted_as(Quoting::trace, command, true), "\n"});
  }
}

void print_rule(Context& context, std::string_view command, const CompletionRule& rule) {
  print(context, {"complete"});
  for (const std::string_view name : completion_option_names) {
    if ((rule.options & completion_option_bit(name)) != 0) print(context, {" -o ", name});
  }
  for (const ActionName& known : action_names()) {
    if ((rule.actions & action_bit(known.action)) == 0) continue;
    print(context, {known.letter != 0 ? " -" : " -A ",
                    known.letter != 0 ? std::string_view(&known.letter, 1) : known.name});
  }
  for (const char& letter : CompletionRule::text_letters) {
    const std::optional<std::string>& text = rule.text(letter);
    if (!text) continue;
    const Quoting style = letter == 'F' ? Quoting::trace : Quoting::single_quotes;
    print(context, {" -", {&letter, 1}, " ", quoted_as(style, *text, true)});
  }
  print_command_name(context, command);
}

/// In the order of bash's table, which has 512 chains with the newest first.
void print_all_rules(Context& context) {
  const state::Completions::Rules* rules = context.state.completions.rules();
  if (rules == nullptr) return;
  using Entry = const state::Completions::Rules::value_type*;
  std::vector<Entry> entries;
  for (const auto& entry : *rules) entries.push_back(&entry);
  std::ranges::sort(entries, {}, [](Entry entry) {
    return std::pair(state::AssociativeArray::hash_key(entry->first) % 512, ~entry->second.serial);
  });
  for (const Entry entry : entries) print_rule(context, entry->first, entry->second);
}

/// Calls `visit` with a copy of each command's rule, and gives the status.
template <typename Visit>
int for_each_rule(Context& context, Arguments commands, Visit visit) {
  int status = 0;
  for (const std::string_view command : commands) {
    const state::Completions::Rules* rules = context.state.completions.rules();
    if (rules != nullptr && rules->contains(command)) {
      visit(command, CompletionRule(rules->find(command)->second));
    } else {
      context.complain({command, ": no completion specification"});
      status = 1;
    }
  }
  return status;
}

struct OptionChanges {
  std::uint32_t added = 0;
  std::uint32_t removed = 0;
  std::string flags;
};

/// Removes the options of `compopt` from `words`. False after a report.
bool read_option_changes(Context& context, Arguments& words, OptionChanges& changes) {
  while (!words.empty() && words[0].size() > 1 && (words[0][0] == '-' || words[0][0] == '+')) {
    const std::string_view word = std::exchange(words, words.subspan(1))[0];
    if (word == "--") break;
    const std::size_t other = std::min(word.find_first_not_of(special_flags, 1), word.size());
    changes.flags += word.substr(0, other);
    if (other == word.size()) continue;
    std::string_view name = word.substr(other + 1);
    if (word[other] != 'o' || (name.empty() && words.empty())) {
      word[other] == 'o' ? fail_with_usage(context, {"-o: option requires an argument"})
                         : refuse_option(context, word, std::string{'-', word[other]});
      return false;
    }
    if (name.empty()) name = std::exchange(words, words.subspan(1))[0];
    if (completion_option_bit(name) == 0) {
      context.complain({name, ": invalid option name"});
      return false;
    }
    (word[0] == '-' ? changes.added : changes.removed) |= completion_option_bit(name);
  }
  return true;
}

}  // namespace

Result run_complete(Context& context, Arguments arguments) {
  const auto request = read_completion_request(context, arguments, "prDEI");
  if (!request) return state::status_error;
  state::Completions& completions = context.state.completions;
  const Arguments commands = commands_named(request->flags, request->operands);
  if (request->has('p') ||
      (request->operands.empty() && !request->has_rule && request->flags.empty())) {
    if (commands.empty()) print_all_rules(context);
    return for_each_rule(context, commands,
                         [&](std::string_view command, const CompletionRule& rule) {
                           print_rule(context, command, rule);
                         });
  }
  if (request->has('r')) {
    if (commands.empty()) completions = {};
    return for_each_rule(context, commands,
                         [&](std::string_view command, const CompletionRule& /*rule*/) {
                           completions.edit().erase(std::string(command));
                         });
  }
  if (commands.empty()) return show_usage_line(context);
  for (const std::string_view command : commands) completions.set(command, request->rule);
  return 0;
}

Result run_compopt(Context& context, Arguments arguments) {
  Arguments operands = arguments.subspan(1);
  OptionChanges changes;
  if (!read_option_changes(context, operands, changes)) return state::status_error;
  const Arguments commands = commands_named(changes.flags, operands);
  if (commands.empty()) {
    context.complain({"not currently executing completion function"});
    return 1;
  }
  return for_each_rule(context, commands, [&](std::string_view command, CompletionRule rule) {
    if (changes.added != 0 || changes.removed != 0) {
      rule.options = (rule.options | changes.added) & ~changes.removed;
      return context.state.completions.set(command, std::move(rule));
    }
    print(context, {"compopt"});
    for (const std::string_view name : completion_option_names) {
      print(context, {(rule.options & completion_option_bit(name)) != 0 ? " -o " : " +o ", name});
    }
    print_command_name(context, command);
  });
}

}  // namespace spry::builtins
