#include "bench/running/sweeps.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "bench/running/command_line.hpp"
#include "bench/support/failure.hpp"
#include "bench/support/strings.hpp"

namespace spry::bench {
namespace {

constexpr std::size_t most_choices = 1000;

Sweep parse_sweep(const std::string& text, char separator, const char* usage) {
  if (!is_assignment(text)) fail("{}: expected {}", printable(text), usage);
  const std::size_t length = name_length(text);
  return {text.substr(0, length), split(text.substr(length + 1), separator)};
}

}  // namespace

Sweep parse_list(const std::string& text) {
  return parse_sweep(text, ',', "--parameter NAME=A,B,..., or -L NAME A,B,...");
}

Sweep parse_escaped_list(const std::string& name, std::string_view values) {
  Sweep sweep{name, {""}};
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (values[at] == ',') {
      sweep.values.emplace_back();
      continue;
    }
    if (values.substr(at).starts_with("\\,") || values.substr(at).starts_with("\\\\")) ++at;
    sweep.values.back() += values[at];
  }
  return sweep;
}

Sweep parse_scan(const std::string& text) {
  constexpr const char* usage = "--scan NAME=FIRST:LAST[:STEP], rising";
  const auto [name, bounds] = parse_sweep(text, ':', usage);
  return make_scan(name, bounds, fmt::format("{}: expected {}", printable(text), usage));
}

Sweep make_scan(const std::string& name, const std::vector<std::string>& bounds,
                const std::string& usage) {
  if (bounds.size() != 2 && bounds.size() != 3) throw Failure(usage);
  const double first = parse_number(bounds[0]).value_or(NAN);
  const double last = parse_number(bounds[1]).value_or(NAN);
  const double step = bounds.size() == 3 ? parse_number(bounds[2]).value_or(NAN) : 1;
  if (!(step > 0 && first <= last)) throw Failure(usage);
  constexpr double rounding = 1e-9;
  const double steps = std::min<double>((last - first) / step + rounding, most_choices);
  Sweep sweep{name, {}};
  for (int i = 0; i <= steps; ++i) sweep.values.push_back(fmt::format("{:.15g}", first + i * step));
  return sweep;
}

std::vector<Choice> all_choices(const std::vector<Sweep>& sweeps) {
  std::vector<Choice> choices(1);
  for (const auto& [name, values] : sweeps) {
    for (const Parameter& earlier : choices[0]) {
      if (earlier.name == name) fail("the parameter {} is given twice", name);
    }
    if (choices.size() * values.size() > most_choices) {
      fail("the parameters make over {} combinations", most_choices);
    }
    std::vector<Choice> longer;
    for (const Choice& choice : choices) {
      for (const std::string& value : values) longer.emplace_back(choice).push_back({name, value});
    }
    choices = std::move(longer);
  }
  return choices;
}

std::string substitute(std::string_view text, const Choice& choice) {
  std::string result;
  while (!text.empty()) {
    const auto match = std::find_if(choice.begin(), choice.end(), [&](const Parameter& each) {
      return text.starts_with('{' + each.name + '}');
    });
    result += match == choice.end() ? text.substr(0, 1) : match->value;
    text.remove_prefix(match == choice.end() ? 1 : match->name.size() + 2);
  }
  return result;
}

}  // namespace spry::bench
