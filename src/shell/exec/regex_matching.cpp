#include "shell/exec/regex_matching.hpp"

#include "base/utf8.hpp"
#include "shell/io/report.hpp"
#include "shell/pattern/regex/matcher.hpp"

namespace spry::exec {
namespace {

constexpr std::int64_t most_regex_steps = std::int64_t{1} << 29;
constexpr std::size_t longest_text_of_shared_matcher = 4096;

/// Keeps its memory from one search to the next.
regex::Matcher& shared_matcher() {
  static auto* matcher = new regex::Matcher(0);
  return *matcher;
}

int search(state::State& state, io::Table& io, regex::Matcher& matcher, const regex::Regex& regex,
           std::string_view text) {
  matcher.set_budget(most_regex_steps);
  const regex::Verdict verdict = matcher.search(regex, text, regex::Need::groups);
  if (verdict == regex::Verdict::unknown) {
    io::report(state, io,
               {"[[: the regular expression needs more than 500 million steps or 450 MiB"});
    return state::status_error;
  }
  state::Variable& groups = state.variables["BASH_REMATCH"];
  if (groups.has(state::Variable::associative | state::Variable::nameref))
    state.variables.unset(groups);
  state.variables.clear_array(groups);
  if (verdict == regex::Verdict::no_match) return 1;
  for (int number = 0; number <= regex.traits.groups; ++number) {
    state.variables.assign_element(groups, number,
                                   state::Element(matcher.group(static_cast<std::size_t>(number))));
  }
  return 0;
}

}  // namespace

int match_regex(state::State& state, io::Table& io, std::string_view text,
                std::string_view pattern) {
  const regex::Options options = {
      .syntax = regex::Syntax::extended,
      .ignore_case = state.options.has(state::Shopt::nocasematch),
      .as_regcomp = true,
      .utf8 = state.variables.is_utf8() && !(utf8::is_ascii(text) && utf8::is_ascii(pattern))};
  const bool takes_shortcuts = state.variables.shortcuts().interpreter;
  const Ref<regex::Regex> regex =
      takes_shortcuts ? regex::compile_cached(pattern, options) : regex::compile(pattern, options);
  if (!regex) {
    if (regex::is_too_large(pattern, options)) {
      io::report(state, io,
                 {"[[: the regular expression has more than 30000 bytes, 250 levels, or 65000 "
                  "elements with its counts written out"});
    }
    return state::status_error;
  }
  if (text.size() <= longest_text_of_shared_matcher)
    return search(state, io, shared_matcher(), *regex, text);
  regex::Matcher matcher(0);
  return search(state, io, matcher, *regex, text);
}

}  // namespace spry::exec
