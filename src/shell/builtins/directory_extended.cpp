// cd and pwd as bash has them.

#include <cerrno>

#include "base/quoting.hpp"
#include "shell/builtins/all.hpp"
#include "shell/builtins/navigation.hpp"
#include "shell/builtins/support.hpp"
#include "shell/expand/expander.hpp"
#include "sys/error.hpp"

namespace spry::builtins {
namespace {

/// One run of `cd`, which tries several places.
class Move {
 public:
  Move(Context& context, bool physically)
      : context_(context),
        state_(context.state),
        physically_(physically),
        here_(current_path(context)) {}

  /// False after a report.
  bool go(Arguments operands) {
    if (operands.size() > 1) return refuse({"too many arguments"});
    if (operands.empty() || operands[0] == "-") {
      const char* name = operands.empty() ? "HOME" : "OLDPWD";
      const auto path = state_.variables.get(name);
      if (!path) return refuse({name, " not set"});
      return reach(*path, !operands.empty()) || refuse_path(*path);
    }
    const std::string_view operand = operands[0];
    if (reach_through_cdpath(operand) || reach(operand, false)) return true;
    if (state_.options.has(state::Shopt::cdable_vars) && is_name(operand)) {
      if (const auto path = state_.variables.get(operand); path && reach(*path, true)) return true;
    }
    return refuse_path(operand);
  }

 private:
  bool reach(std::string_view path, bool is_announced) {
    const std::string target(path.empty() ? "." : path);
    error_ = enter(context_, target, here_, physically_);
    if (error_ != 0 && !physically_ && !state_.rules->cd_is_strictly_logical &&
        enter(context_, target, here_, true) == 0) {
      error_ = 0;
    }
    if (error_ == 0 && is_announced) print(context_, {path, "\n"});
    return error_ == 0;
  }

  bool reach_through_cdpath(std::string_view operand) {
    if (!is_sought_in_cdpath(operand) || state_.options.has(state::Option::privileged))
      return false;
    for (std::string_view list = state_.variables.get("CDPATH").value_or(""); !list.empty();) {
      std::string folder(take_until(list, ':'));
      const bool is_announced = !folder.empty();
      if (folder == "~" || folder.starts_with("~/")) {
        folder.replace(0, 1, state_.variables.get("HOME").value_or("~"));
      }
      const char* slash = folder.empty() || folder.ends_with('/') ? "" : "/";
      if (!reach(concatenate({folder, slash, operand}), is_announced && physically_)) continue;
      if (is_announced && !physically_) print(context_, {state_.directory.logical_path(), "\n"});
      return true;
    }
    return false;
  }

  bool refuse(io::Pieces pieces) {
    context_.complain(pieces);
    return false;
  }

  bool refuse_path(std::string_view path) {
    const std::string quoted = quoted_as(Quoting::reusable, path, state_.variables.is_utf8());
    return refuse({quoted.starts_with('$') ? quoted : path, ": ", sys::error_text(error_)});
  }

  Context& context_;
  state::State& state_;
  bool physically_;
  std::string here_;
  int error_ = 0;
};

/// Reads the options. The last that is neither -L nor -P is put in `other`.
bool chooses_physical(Context& context, OptionReader& options, char& other) {
  bool physically = context.state.options.has(state::Option::physical);
  while (const char letter = options.next()) {
    if (letter == 'L' || letter == 'P') {
      physically = letter == 'P';
    } else {
      other = letter;
    }
  }
  return physically;
}

}  // namespace

Result run_bash_cd(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "LPe");
  char other = 0;
  const bool physically = chooses_physical(context, options, other);
  if (options.failed()) return state::status_error;
  if (!Move(context, physically).go(options.operands())) return 1;

  state::Variables& variables = context.state.variables;
  const std::string previous(variables.get("PWD").value_or(""));
  const std::string_view path = context.state.directory.logical_path();
  bool is_done = context.expander.assign(variables["OLDPWD"], std::string_view(previous));
  is_done &= context.expander.assign(variables["PWD"], path);
  if (path.empty()) context.complain({"error retrieving current directory"});
  return is_done && !(path.empty() && physically && other == 'e') ? 0 : 1;
}

Result run_bash_pwd(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "LP");
  char other = 0;
  const bool physically = chooses_physical(context, options, other);
  if (options.failed()) return state::status_error;
  const state::Directory& directory = context.state.directory;
  const std::string path =
      physically ? directory.physical_path().value_or("") : current_path(context);
  if (path.empty()) {
    context.complain({"error retrieving current directory: ", sys::error_text(errno)});
    return 1;
  }
  print(context, {path, "\n"});
  return 0;
}

}  // namespace spry::builtins
