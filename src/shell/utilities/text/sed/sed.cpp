#include <string>
#include <vector>

#include "shell/pattern/regex/cache.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/c_locale.hpp"
#include "shell/utilities/text/filter.hpp"
#include "shell/utilities/text/sed/editor.hpp"

namespace spry::utilities {
namespace {

// Generous, since the real sed is no faster on a line than this one.
constexpr std::size_t largest_sed_input = std::size_t{1} << 20;
// The real one may read very little before it quits.
constexpr std::size_t largest_input_to_quit = std::size_t{384} << 10;
// Any line may turn out to be one that only the real one can match.
constexpr std::size_t largest_doubtful_input = std::size_t{8} << 10;
constexpr std::size_t longest_script = std::size_t{64} << 10;
constexpr std::size_t read_block = 4096;

constexpr LongOption long_options[] = {
    {"expression", 'e'}, {"file", 'f'}, {"quiet", 'n'}, {"regexp-extended", 'E'}, {"silent", 'n'}};

struct Request {
  void add_fragment(std::string_view text) {
    if (std::exchange(has_script, true)) script += sed_script::fragment_break;
    script += text;
  }

  std::string script;
  regex::Syntax syntax = regex::Syntax::basic;
  bool has_script = false;
  bool quiet = false;
};

const char* add_script_file(Host& host, std::string_view path, Request& request) {
  if (path == "-") return "script on standard input";
  Input file;
  if (const char* reason = file.load(host, path, longest_script)) return reason;
  if (has_nul(file.bytes())) return "binary script";
  request.add_fragment(file.bytes());
  return nullptr;
}

const char* read_options(Host& host, Options& options, Request& request) {
  for (char letter = options.next(); letter != Options::end; letter = options.next()) {
    switch (letter) {
      case 'n': request.quiet = true; break;
      case 'e': request.add_fragment(options.value()); break;
      case 'f':
        if (const char* reason = add_script_file(host, options.value(), request)) return reason;
        break;
      case 'E':
      case 'r':
        // The real sed compiles each fragment as soon as it sees it.
        if (request.has_script) return "-E after a script";
        request.syntax = regex::Syntax::extended;
        break;
      default: return "unknown option";
    }
    if (request.script.size() > longest_script) return "long script";
  }
  return nullptr;
}

/// Leaves unread what follows the place where the script quit.
void stop_after(const sed_script::Edit& edit, Filter& filter) {
  std::size_t start = 0;
  for (const Input& input : filter.inputs()) {
    const bool was_reached = edit.bytes_read >= start;
    const bool keeps_lookahead = was_reached && edit.looked_ahead && !input.is_regular_file();
    const std::size_t size = was_reached ? edit.bytes_read - start : 0;
    filter.stop_reading(input, size + (keeps_lookahead ? 1 : 0), read_block);
    start += input.bytes().size();
  }
}

/// It is less where reading or editing could be in vain.
std::size_t largest_input_for(const sed_script::Script& script) {
  std::size_t largest = largest_sed_input;
  for (const sed_script::Command& command : script.commands) {
    if (command.name == 'q' || command.name == 'Q') largest = largest_input_to_quit;
    const Ref<regex::Regex>& pattern = command.pattern ? command.pattern : command.first.pattern;
    if (command.highest_group > 0 && pattern &&
        pattern->submatches != regex::Submatches::preferred_path) {
      return largest_doubtful_input;
    }
  }
  return largest;
}

Outcome run_script(Host& host, const sed_script::Script& script, bool quiet, Filter& filter) {
  std::vector<std::string_view> texts;
  for (const Input& input : filter.inputs()) {
    if (has_nul(input.bytes())) return decline("binary input");
    if (!matches_as_c(host, script.traits, input.bytes())) return decline("locale");
    texts.push_back(input.bytes());
  }
  const sed_script::Edit edit = sed_script::edit(script, texts, quiet);
  if (edit.outcome.declined != nullptr) return edit.outcome;
  stop_after(edit, filter);
  return filter.finish(edit.output.view(), edit.outcome.status,
                       {.status = 4, .message = "couldn't flush stdout"});
}

}  // namespace

Outcome run_sed(Host& host, Arguments arguments) {
  if (is_posixly_correct(host)) return decline("POSIXLY_CORRECT");
  Options options(host, arguments, "ne:f:Er", long_options);
  Request request;
  if (const char* reason = read_options(host, options, request)) return decline(reason);
  Arguments operands = options.operands();
  if (!request.has_script) {
    if (operands.empty()) return decline("no script");
    request.add_fragment(operands.front());
    operands = operands.subspan(1);
  }

  const Ref<sed_script::Script> script = regex::Cache<sed_script::Script>::instance().get(
      request.script, static_cast<unsigned>(request.syntax),
      [&] { return sed_script::compile(request.script, request.syntax); });
  if (!script) return decline("unsupported script");
  if (!reads_as_c(host, request.script)) return decline("locale");

  Filter filter(host, arguments);
  if (const char* reason = filter.load(operands, largest_input_for(*script)))
    return decline(reason);
  return run_script(host, *script, request.quiet, filter);
}

}  // namespace spry::utilities
