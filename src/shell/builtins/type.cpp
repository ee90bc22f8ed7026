// bash's type, and its command -v.

#include <vector>

#include "base/quoting.hpp"
#include "shell/builtins/all.hpp"
#include "shell/builtins/support.hpp"
#include "shell/state/search.hpp"
#include "shell/syntax/keywords.hpp"
#include "shell/syntax/listing.hpp"
#include "spawn/candidates.hpp"

namespace spry::builtins {

namespace {

/// Says what a name means.
class Describer {
 public:
  enum class Style : std::uint8_t { sentence, kind, reusable, path };

  explicit Describer(Context& context) : context_(context), state_(context.state) {}

  /// False if it means nothing.
  bool describe(std::string_view name) {
    has_found_ = false;
    if (!only_files) describe_own(name);
    if (wants_more()) describe_files(name);
    if (!has_found_ && style == Style::sentence) context_.complain({name, ": not found"});
    return has_found_;
  }

  Style style = Style::sentence;
  bool shows_all = false;
  bool skips_functions = false;
  bool only_files = false;
  bool makes_absolute = false;
  state::SearchPath search = state::SearchPath::variable;

 private:
  bool wants_more() const { return !has_found_ || shows_all; }

  void say(std::string_view name, std::string_view kind, std::string_view reusable,
           io::Pieces sentence) {
    has_found_ = true;
    if (style == Style::sentence) {
      print(context_, {name, " is ", concatenate(sentence), "\n"});
    } else if (style != Style::path || kind == "file") {
      print(context_, {style == Style::kind ? kind : reusable, "\n"});
    }
  }

  void describe_own(std::string_view name) {
    if (const auto text = state_.aliases.find(name); text && state_.expands_aliases()) {
      say(name, "alias",
          concatenate({"alias ", name, "=", quoted_as(Quoting::single_quotes, *text, false)}),
          {"aliased to `", *text, "'"});
    }
    if (wants_more() && syntax::is_keyword(name, state_.rules->dialect))
      say(name, "keyword", name, {"a shell keyword"});
    const state::Command* command = skips_functions ? nullptr : state_.commands.find(name);
    if (const syntax::Node* body =
            command != nullptr && wants_more() ? command->function().body : nullptr) {
      say(name, "function", name,
          {"a function\n", style == Style::sentence ? syntax::function_listing(name, *body) : ""});
    }
    if (const Builtin* builtin = wants_more() ? find_enabled(state_, name) : nullptr) {
      say(name, "builtin", name,
          {builtin->is_special(state_) ? "a special shell builtin" : "a shell builtin"});
    }
  }

  bool describe_if_program(std::string_view name, const char* path, int mode = X_OK) {
    struct stat status {};
    if (context_.io.stat(path, status) != 0 || S_ISDIR(status.st_mode) ||
        context_.io.access(path, mode) != 0)
      return false;
    const bool is_bare = std::string_view(path).find('/') == std::string_view::npos;
    std::string shown = concatenate({is_bare ? "./" : "", path});
    if (makes_absolute && !shown.starts_with('/')) {
      shown = concatenate(
          {state_.directory.logical_path(), "/", shown.substr(shown.starts_with("./") ? 2 : 0)});
    }
    say(name, "file", shown, {shown});
    return true;
  }

  void describe_files(std::string_view name) {
    if (name.find('/') != std::string_view::npos) {
      describe_if_program(name, name.data());
      return;
    }
    const bool is_standard = search == state::SearchPath::standard;
    state::Command* command = is_standard || shows_all ? nullptr : state_.commands.find(name);
    if (const char* known = command != nullptr ? state_.commands.location(*command) : nullptr) {
      state_.commands.count_hit(*command);
      return say(name, "file", known, {"hashed (", known, ")"});
    }
    const std::string list(is_standard ? state::standard_path
                                       : state_.variables.get("PATH").value_or(""));
    describe_along(list, name, X_OK);
    // As a last resort bash names a file that cannot be run.
    if (!has_found_ && !shows_all && !state_.options.has(state::Option::posix))
      describe_along(list, name, F_OK);
  }

  void describe_along(std::string_view list, std::string_view name, int mode) {
    spawn::PathCandidates candidates(list, name);
    while (const char* path = name.empty() ? nullptr : candidates.next()) {
      if (describe_if_program(name, path, mode) && !shows_all) return;
    }
  }

  Context& context_;
  state::State& state_;
  bool has_found_ = false;
};

}  // namespace

Result run_bash_type(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "afptP");
  Describer describer(context);
  while (const char letter = options.next()) {
    describer.shows_all |= letter == 'a';
    describer.skips_functions |= letter == 'f';
    describer.only_files |= letter == 'P';
    if (letter == 't') describer.style = Describer::Style::kind;
    if (letter == 'p' || letter == 'P') describer.style = Describer::Style::path;
  }
  if (options.failed()) return state::status_error;
  int status = 0;
  for (const std::string_view name : options.operands()) {
    if (!describer.describe(name)) status = 1;
  }
  return status;
}

Result run_bash_command(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "pvV");
  Describer describer(context);
  while (const char letter = options.next()) {
    if (letter == 'p') {
      describer.search = state::SearchPath::standard;
    } else {
      describer.makes_absolute = letter == 'V';
      describer.style = letter == 'v' ? Describer::Style::reusable : Describer::Style::sentence;
    }
  }
  if (options.failed()) return state::status_error;
  int status = options.operands().empty() ? 0 : 1;
  for (const std::string_view name : options.operands()) {
    if (describer.describe(name)) status = 0;
  }
  return status;
}

}  // namespace spry::builtins
