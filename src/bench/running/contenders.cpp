#include "bench/running/contenders.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "bench/support/failure.hpp"
#include "bench/support/strings.hpp"

namespace spry::bench {
namespace {

using Words = std::vector<std::string>;

constexpr const char* system_shell = "/bin/sh";
constexpr std::string_view run_variable = "HYPERFINE_ITERATION";

bool any_holds(const Words& texts, std::string_view part) {
  return std::any_of(texts.begin(), texts.end(), [part](const std::string& text) {
    return text.find(part) != std::string::npos;
  });
}

std::vector<Sweep> all_sweeps(const Lineup& lineup) {
  std::vector<Sweep> sweeps;
  for (const std::string& text : lineup.parameter_lists) sweeps.push_back(parse_list(text));
  for (const std::string& text : lineup.parameter_scans) sweeps.push_back(parse_scan(text));
  const Words once = {lineup.setup, lineup.cleanup, lineup.input};
  for (const Sweep& sweep : sweeps) {
    bool is_used = false;
    for (const Words* texts : {&lineup.commands, &lineup.prepare, &lineup.conclude, &lineup.outputs,
                               &lineup.environment, &once}) {
      is_used = is_used || any_holds(*texts, '{' + sweep.name + '}');
    }
    if (!is_used) fail("nothing uses the parameter {{{}}}", sweep.name);
  }
  sweeps.insert(sweeps.end(), lineup.sweeps.begin(), lineup.sweeps.end());
  return sweeps;
}

void set_variable(Words& environment, const std::string& assignment) {
  const std::string prefix = assignment.substr(0, assignment.find('=') + 1);
  std::erase_if(environment, [&](const std::string& each) { return each.starts_with(prefix); });
  environment.push_back(assignment);
}

struct Setting {
  /// Counted from 1; 0 for all.
  std::size_t command = 0;
  std::string assignment;
};

Setting parse_setting(const std::string& text, std::size_t commands) {
  if (is_assignment(text)) return {0, text};
  const std::size_t colon = text.find(':');
  const auto command = parse_decimal(text.substr(0, colon));
  if (!command || !is_assignment(text.substr(colon + 1))) {
    fail("--env {}: expected NAME=VALUE, or N:NAME=VALUE for the Nth command", printable(text));
  }
  if (*command < 1 || static_cast<std::size_t>(*command) > commands) {
    fail("--env {}: the commands are numbered from 1 to {}", printable(text), commands);
  }
  return {static_cast<std::size_t>(*command), text.substr(colon + 1)};
}

Invocation invocation_of(Words words, Words environment) {
  while (!words.empty() && is_assignment(words[0])) {
    set_variable(environment, words[0]);
    words.erase(words.begin());
  }
  if (words.empty()) fail("a command is empty");
  return {"", std::move(words), std::move(environment)};
}

/// `shell` is a command line.
Invocation by_shell(const std::string& shell, const std::string& command,
                    const Words& environment) {
  Words words = split_words(shell);
  words.insert(words.end(), {"-c", command});
  return invocation_of(std::move(words), environment);
}

/// One command with one choice of parameters.
struct Entrant {
  std::string command;
  Choice choice;
  /// Counted from 1, as --env does; 0 for the reference.
  std::size_t number = 0;
  /// Its place among the commands, and among all the entrants. The reference is first in both.
  std::size_t command_place = 0;
  std::size_t place = 0;
};

class Field {
 public:
  explicit Field(const Lineup& lineup) : lineup_(lineup) {
    const std::size_t first = lineup.reference.empty() ? 0 : 1;
    if (first == 1) entrants_.push_back({lineup.reference, {}});
    for (const Choice& choice : all_choices(all_sweeps(lineup))) {
      for (std::size_t i = 0; i < lineup.commands.size(); ++i) {
        entrants_.push_back({lineup.commands[i], choice, i + 1, first + i, entrants_.size()});
      }
    }
    command_count_ = first + lineup.commands.size();
    if (lineup.names.size() > entrants_.size() - first) {
      fail("give --name at most once for each of the {} commands", entrants_.size() - first);
    }
    choose_shell();
  }

  std::vector<Contender> contenders() const {
    std::vector<Contender> all;
    for (const Entrant& entrant : entrants_) all.push_back(make_contender(entrant));
    return all;
  }

 private:
  /// If one command needs a shell, all get it, so that none has a head start.
  void choose_shell() {
    const auto is_for_shell = [](const Entrant& each) {
      return needs_shell(substitute(each.command, each.choice));
    };
    const bool is_needed =
        lineup_.shell.empty() && std::any_of(entrants_.begin(), entrants_.end(), is_for_shell);
    if (lineup_.shell == "default" || is_needed) {
      shell_ = system_shell;
    } else if (lineup_.shell != "none") {
      shell_ = lineup_.shell;
    }
  }

  /// An option is given once for all, once for each command, or once for each entrant.
  std::string pick(const char* option, const Words& given, const Entrant& entrant) const {
    if (given.empty()) return "";
    if (given.size() != 1 && given.size() != command_count_ && given.size() != entrants_.size()) {
      fail("give {} once, or once for each of the {} commands", option, command_count_);
    }
    const std::size_t index =
        given.size() == command_count_ ? entrant.command_place : entrant.place;
    return substitute(given[given.size() == 1 ? 0 : index], entrant.choice);
  }

  /// Empty if it has none.
  std::string given_name(const Entrant& entrant) const {
    if (entrant.number == 0) return lineup_.reference_name;
    const Words& names = lineup_.names;
    const std::size_t index = names.size() <= lineup_.commands.size()
                                  ? entrant.number - 1
                                  : entrant.place - (lineup_.reference.empty() ? 0 : 1);
    return index < names.size() ? names[index] : "";
  }

  Result result_of(const Entrant& entrant, const std::string& settings) const {
    const std::string given = given_name(entrant);
    const std::string series = given.empty() ? settings + entrant.command : given;
    std::string name = substitute(series, entrant.choice);
    const bool is_its_own = !given.empty() && lineup_.names.size() > lineup_.commands.size();
    for (const Parameter& each : entrant.choice) {
      if (!is_its_own && series.find('{' + each.name + '}') == std::string::npos) {
        name += fmt::format(" ({}={})", each.name, each.value);
      }
    }
    return {.name = name, .series = series, .parameters = entrant.choice};
  }

  Contender make_contender(const Entrant& entrant) const {
    const Choice& choice = entrant.choice;
    Words environment;
    for (char** each = environ; *each != nullptr; ++each) environment.emplace_back(*each);
    std::string settings;
    for (const std::string& text : lineup_.environment) {
      const auto [number, assignment] = parse_setting(text, lineup_.commands.size());
      if (number != 0 && number != entrant.number) continue;
      if (number != 0) settings += assignment + ' ';
      set_variable(environment, substitute(assignment, choice));
    }
    const auto step = [&](const std::string& shell, const std::string& text) {
      return text.empty()
                 ? std::nullopt
                 : std::optional(by_shell(shell.empty() ? system_shell : shell, text, environment));
    };
    const std::string command = substitute(entrant.command, choice);
    Contender contender{result_of(entrant, settings),
                        shell_.empty() ? invocation_of(split_quoted(command), environment)
                                       : by_shell(shell_, command, environment),
                        step(system_shell, pick("--prepare", lineup_.prepare, entrant))};
    contender.conclude = step(shell_, pick("--conclude", lineup_.conclude, entrant));
    contender.setup = step(shell_, substitute(lineup_.setup, choice));
    contender.cleanup = step(shell_, substitute(lineup_.cleanup, choice));
    if (!lineup_.input.empty()) contender.streams.input = substitute(lineup_.input, choice);
    if (!lineup_.outputs.empty())
      contender.streams.output = pick("--output", lineup_.outputs, entrant);
    contender.uses_shell = !shell_.empty();
    if (lineup_.reference.empty() && command_count_ > 1) {
      contender.baseline = entrant.place - entrant.command_place;
    }
    // Otherwise the program may be yet to be built.
    if (!contender.setup && !contender.prepare) locate(contender.invocation);
    return contender;
  }

  const Lineup& lineup_;
  std::vector<Entrant> entrants_;
  std::size_t command_count_ = 0;
  std::string shell_;
};

void make_names_distinct(std::vector<Contender>& contenders) {
  Words taken;
  for (Contender& contender : contenders) {
    Result& result = contender.result;
    std::string suffix;
    for (int copy = 2; std::count(taken.begin(), taken.end(), result.name + suffix) > 0; ++copy) {
      suffix = fmt::format(" #{}", copy);
    }
    result.name += suffix;
    result.series += suffix;
    taken.push_back(result.name);
  }
}

}  // namespace

std::vector<Contender> make_contenders(const Lineup& lineup) {
  if (lineup.commands.empty()) fail("give at least one command, each in quotes");
  std::vector<Contender> contenders = Field(lineup).contenders();
  make_names_distinct(contenders);
  return contenders;
}

void locate(Invocation& invocation) {
  std::string search_path = own_search_path();
  for (const std::string& variable : invocation.environment) {
    if (variable.starts_with("PATH=")) search_path = variable.substr(variable.find('=') + 1);
  }
  invocation.path = find_program(invocation.arguments[0], search_path);
  if (invocation.path.empty()) {
    fail("{}: no such executable program; a shell's built-in or function needs --shell",
         printable(invocation.arguments[0]));
  }
}

void number_run(Invocation& invocation, std::string_view number) {
  if (!any_holds(invocation.arguments, run_variable)) return;
  set_variable(invocation.environment, fmt::format("{}={}", run_variable, number));
}

}  // namespace spry::bench
