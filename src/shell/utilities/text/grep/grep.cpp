#include <vector>

#include "base/text.hpp"
#include "shell/utilities/identity/identity.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/table.hpp"
#include "shell/utilities/text/c_locale.hpp"
#include "shell/utilities/text/filter.hpp"
#include "shell/utilities/text/grep/search.hpp"
#include "shell/utilities/text/grep/targets.hpp"

namespace spry::utilities {
namespace {

using grep::Report;

constexpr int grep_trouble = 2;

// Every version reads at least this much at once.
constexpr std::size_t first_read = std::size_t{32} << 10;

const char* check_input(Host& host, const grep::Request& request, const Input& input) {
  // Under -z, the real one's matchers disagree about the newlines in a line.
  const char stranger = request.line_end == '\n' ? '\0' : '\n';
  if (input.bytes().find(stranger) != std::string_view::npos) return "binary input";
  if (!input.is_standard_input()) return nullptr;
  const bool is_cut_short = request.most_selected != SIZE_MAX;
  if ((is_cut_short || request.report >= Report::name) && input.bytes().size() > first_read)
    return "may leave input unread";
  if (is_cut_short && input.is_regular_file()) return "may leave input unread";
  const bool is_named = request.shows_names == true || request.report == Report::name;
  return is_named && !request.label && may_translate_messages(host) ? "locale" : nullptr;
}

const char* load_targets(grep::Targets& targets, Filter& filter) {
  if (const char* reason = targets.find()) return reason;
  const auto load = [&] {
    return targets.paths().empty() ? nullptr : filter.load(targets.paths());
  };
  const char* reason = load();
  if (reason == nullptr || !targets.set_aside_missing()) return reason;
  filter.unload();
  return load();
}

/// Returns whether any line was selected.
bool scan_all(const grep::Request& request, Arguments paths, Filter& filter, grep::Search& search) {
  search.expect(filter.total_size());
  bool found = false;
  for (std::size_t i = 0; i < paths.size() && !search.gave_up(); ++i) {
    const Input& input = filter.inputs()[i];
    if (found && request.report == Report::nothing) {
      filter.stop_reading(input, 0);
      continue;
    }
    const std::string_view label = request.label.value_or("(standard input)");
    found |= search.scan(input.bytes(), input.is_standard_input() ? label : paths[i]);
  }
  return found;
}

Outcome search_inputs(Host& host, Arguments arguments, std::string_view warning) {
  Options options = grep::options_of(host, arguments);
  grep::Request request;
  if (const char* reason = request.read(host, options)) return decline(reason);
  grep::Search search(request);
  if (const char* reason = search.compile(host)) return decline(reason);
  grep::Targets targets(host, request);
  Filter filter(host, arguments);
  if (const char* reason = load_targets(targets, filter)) return decline(reason);
  request.shows_names =
      request.shows_names.value_or(request.operands.size() > 1 || targets.has_entered_folder());
  for (const Input& input : filter.inputs()) {
    if (const char* reason = check_input(host, request, input)) return decline(reason);
    if (!matches_as_c(host, search.traits(), input.bytes())) return decline("locale");
  }
  const bool found = scan_all(request, targets.paths(), filter, search);
  if (search.gave_up()) return decline("the real one would be quicker");
  const bool has_failed =
      !targets.missing().empty() && !(found && request.report == Report::nothing);
  filter.warn_first(warning);
  const Outcome outcome = filter.finish(search.output(),
                                        has_failed ? grep_trouble
                                        : found    ? 0
                                                   : 1,
                                        {.status = grep_trouble});
  if (outcome.declined != nullptr || request.hides_messages) return outcome;
  for (const std::string_view path : targets.missing()) report(host, arguments[0], {path}, ENOENT);
  return outcome;
}

Outcome search_after_warning(Host& host, Arguments arguments) {
  const std::string_view script = arguments[1] == "-E" ? "egrep" : "fgrep";
  return search_inputs(host, arguments,
                       concatenate({script, ": warning: ", script, " is obsolescent; using grep ",
                                    arguments[1], "\n"}));
}

/// egrep and fgrep are scripts that run the grep in PATH.
Outcome run_grep_script(std::string_view option, Host& host, Arguments arguments) {
  const Model* model = model_in_path(*find_utility("grep"), host);
  if (model == nullptr) return decline("another grep is in PATH");
  Utility grep = *find_utility("grep");
  if (host.has(quirk::egrep_script_warns)) grep.run = search_after_warning;
  std::vector<std::string_view> words = {"grep", option};
  for (const std::string_view word : arguments.subspan(1)) words.push_back(word);
  return imitate(grep, *model, host, words);
}

}  // namespace

Outcome run_grep(Host& host, Arguments arguments) { return search_inputs(host, arguments, {}); }
Outcome run_egrep(Host& host, Arguments arguments) {
  return run_grep_script("-E", host, arguments);
}
Outcome run_fgrep(Host& host, Arguments arguments) {
  return run_grep_script("-F", host, arguments);
}

}  // namespace spry::utilities
