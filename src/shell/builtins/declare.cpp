// declare, typeset and bash's local.

#include "shell/builtins/declare.hpp"

#include "shell/builtins/declarer.hpp"
#include "shell/builtins/help.hpp"
#include "shell/builtins/support.hpp"
#include "shell/builtins/variable_lists.hpp"
#include "shell/state/functions.hpp"
#include "shell/syntax/listing.hpp"

namespace spry::builtins {
namespace {

using state::Command;
using state::Variable;

Variable::Attributes attribute_for(char letter) {
  switch (letter) {
    case 'a': return Variable::indexed;
    case 'A': return Variable::associative;
    case 'c': return Variable::capitalised;
    case 'i': return Variable::integer;
    case 'l': return Variable::lower_case;
    case 'n': return Variable::nameref;
    case 'r': return Variable::readonly;
    case 't': return Variable::traced;
    case 'u': return Variable::upper_case;
    case 'x': return Variable::exported;
    default: return 0;
  }
}

bool apply_declare_letter(DeclareOptions& options, char letter, bool on) {
  if (const Variable::Attributes attribute = attribute_for(letter)) {
    (on ? options.on : options.off) |= attribute;
    if (on && (attribute & Variable::any_case) != 0) options.off |= Variable::any_case ^ attribute;
    return true;
  }
  switch (letter) {
    case 'F': options.names_only = true; [[fallthrough]];
    case 'f': options.functions |= on; return true;
    case 'G': options.prefers_local |= on; [[fallthrough]];
    case 'g': options.global |= on; return true;
    case 'I': options.inherits = true; return true;
    case 'p': options.prints = true; return true;
    default: return false;
  }
}

/// Takes the options off `words`. Gives the first wrong one, or nothing.
std::string read_declare_options(Arguments& words, DeclareOptions& options) {
  while (!words.empty() && words[0].size() > 1 && (words[0][0] == '-' || words[0][0] == '+')) {
    const std::string_view word = std::exchange(words, words.subspan(1))[0];
    if (same_text(word, "--")) break;
    for (const char letter : word.substr(1)) {
      if (!apply_declare_letter(options, letter, word[0] == '-')) return {word[0], letter};
    }
  }
  return {};
}

Command::Attributes for_functions(Variable::Attributes attributes) {
  Command::Attributes result = 0;
  if ((attributes & Variable::exported) != 0) result |= Command::exported;
  if ((attributes & Variable::readonly) != 0) result |= Command::readonly;
  if ((attributes & Variable::traced) != 0) result |= Command::traced;
  return result;
}

Command* function_named(Context& context, std::string_view name) {
  Command* command = context.state.commands.find(name);
  return command != nullptr && command->function().body != nullptr ? command : nullptr;
}

void list_all_declared(Context& context, const DeclareOptions& options, bool is_local) {
  if (is_local) {
    if (context.state.options_to_restore) print(context, {"local -\n"});
    for (const Variable* each : context.state.variables.own_locals()) {
      print_declaration(context, *each);
    }
  } else if (options.functions) {
    list_functions(context, for_functions(options.on), options.names_only, false);
  } else if (options.on == 0 && !options.prints) {
    list_definitions(context);
  } else {
    const bool is_indexed = (options.on & Variable::indexed) != 0;
    const Variable::Attributes kind =
        is_indexed ? Variable::indexed : options.on & Variable::associative;
    list_declarations(context, options.on ^ kind, kind, false);
  }
}

bool print_named(Context& context, const DeclareOptions& options, std::string_view name,
                 bool is_local) {
  state::Variables& variables = context.state.variables;
  if (options.functions) {
    if (const Command* command = function_named(context, name)) {
      print_function(context, *command, options.names_only);
      return true;
    }
  } else if (Variable* variable = is_name(name) ? variables.find(name) : nullptr;
             variable != nullptr && variable->exists() &&
             (!is_local || variables.is_own_local(*variable))) {
    print_declaration(context, *variable);
    return true;
  } else if (is_local && name == "-" && context.state.options_to_restore) {
    print(context, {"local -\n"});
    return true;
  }
  context.complain({name, ": not found"});
  return false;
}

bool declare_function(Context& context, const DeclareOptions& options, std::string_view name) {
  if (context.state.options.has(state::Option::posix) && !is_name(name)) {
    refuse_identifier(context, name);
    return false;
  }
  Command* command = function_named(context, name);
  if (command == nullptr) return false;
  const state::Function& function = command->function();
  if (command->has(Command::readonly) && (options.off & Variable::readonly) != 0) {
    context.complain({name, ": readonly function"});
    return false;
  }
  if ((options.on | options.off) != 0) {
    state::change_function_attributes(context.state, *command, for_functions(options.on),
                                      for_functions(options.off));
  } else if (!options.names_only) {
    print(context, {syntax::function_listing(name, *function.body), "\n"});
  } else if (context.state.options.has(state::Shopt::extdebug)) {
    print(context, {name, " ", Decimal(function.line), " ", function.unit->origin, "\n"});
  } else {
    print(context, {name, "\n"});
  }
  return true;
}

int declare_functions(Context& context, const DeclareOptions& options, Arguments names) {
  for (const char letter : {'n', 'i', 'A', 'a'}) {
    if ((options.on & attribute_for(letter)) == 0) continue;
    context.complain({"-", {&letter, 1}, ": invalid option"});
    return 1;
  }
  int status = 0;
  for (const std::string_view name : names) {
    if (const auto word = DeclaredWord::parse(name); word && word->value) {
      context.complain({"cannot use `-f' to make functions"});
      return 1;
    }
    if (!declare_function(context, options, name)) status = 1;
  }
  return status;
}

Result declare_variables(Context& context, const DeclareOptions& options, Arguments words,
                         bool is_local) {
  Declarer declarer(context, options);
  state::State& state = context.state;
  int status = 0;
  for (const std::string_view text : words) {
    if (const auto word =
            DeclaredWord::parse(text, state.options.has(state::Shopt::assoc_expand_once))) {
      if (declarer.declare(*word)) continue;
      if (declarer.flow() != state::Flow::next) return {state.status, declarer.flow()};
      status = 1;
    } else if (is_local && text == "-") {
      state.options_to_restore = state.options;  // Even a second time.
    } else {
      refuse_identifier(context, text);
      status = 1;
    }
  }
  return status;
}

Result declare_arguments(Context& context, Arguments arguments, bool is_local) {
  DeclareOptions options;
  Arguments words = arguments.subspan(1);
  if (const std::string wrong = read_declare_options(words, options); !wrong.empty()) {
    return refuse_option(context, words.data()[-1], wrong);
  }
  if (words.empty()) {
    list_all_declared(context, options, is_local);
    return 0;
  }
  if (options.prints) {
    int status = 0;
    for (const std::string_view name : words) {
      if (!print_named(context, options, name, is_local)) status = 1;
    }
    return status;
  }
  if (options.functions) return declare_functions(context, options, words);
  return declare_variables(context, options, words, is_local);
}

}  // namespace

Result run_declare(Context& context, Arguments arguments) {
  return declare_arguments(context, arguments, false);
}

Result run_bash_local(Context& context, Arguments arguments) {
  if (context.state.in_function) return declare_arguments(context, arguments, true);
  if (asks_for_help(arguments)) return show_help(context);
  context.complain({"can only be used in a function"});
  return 1;
}

bool assign_declared_list(Context& context, Arguments so_far, const syntax::Assignment& assignment,
                          FunctionRef<void(expand::List)> show) {
  state::State& state = context.state;
  DeclareOptions options;
  Arguments words = so_far.subspan(1);
  read_declare_options(words, options);
  // The built-in itself gives the others.
  options.on &= Variable::array | Variable::integer | Variable::any_case;
  options.off &= Variable::integer | Variable::any_case;
  if (so_far[0] == "export" || so_far[0] == "readonly") {
    options.global = options.prefers_local = true;
  }
  if (assignment.subscript != nullptr) {
    return context.expander.fail({assignment.name, ": cannot assign list to array member"});
  }

  const bool is_local = state.in_function && !options.global;
  Variable& named = state.variables.named(assignment.name);
  const Variable* old = state.variables.resolve(named).variable;
  const bool is_associative =
      (options.on & Variable::associative) != 0 ||
      (old != nullptr && old->has(Variable::associative) &&
       (!is_local || options.inherits || state.variables.is_own_local(named)));
  expand::List list;
  if (!expand::expand_list(context.expander, assignment, is_associative, list)) return false;
  show(list);
  // In a function a refusal is left to the built-in, unless only the value is refused.
  const bool goes_on = state.in_function && !options.prefers_local &&
                       !(named.is_readonly() && (!is_local || state.variables.is_own_local(named)));
  Declarer declarer(context, options);
  return declarer.declare(
             {.name = assignment.name, .appends = assignment.appends, .list = &list}) ||
         (goes_on && declarer.flow() == state::Flow::next);
}

}  // namespace spry::builtins
