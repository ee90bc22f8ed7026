#include "shell/exec/startup_files.hpp"

#include <optional>
#include <string>

namespace spry::exec {

namespace {

/// Reads files until one of them ends the shell. An error ends only its file.
class StartupReader {
 public:
  explicit StartupReader(Shell& shell) : shell_(shell), variables_(shell.state.variables) {}

  /// False if there is no such file.
  bool read(const std::string& path) {
    if (flow == Flow::exit) return true;
    const std::size_t scope = variables_.open_scope();
    const std::optional<Flow> result = shell_.scripts.source(path.c_str());
    if (result == Flow::exit) {
      flow = Flow::exit;
    } else {
      variables_.close_scope(scope);
    }
    return result.has_value();
  }

  bool read_in_home(std::string_view name) {
    const auto home = variables_.get("HOME");
    return home && variables_.trusts_environment && read(concatenate({*home, "/", name}));
  }

  void read_named_by(std::string_view variable) {
    const std::string_view text = variables_.get(variable).value_or("");
    if (text.empty() || !variables_.trusts_environment) return;
    const std::string path = shell_.substitutions.expand_text(text);
    const bool is_in_home = path.starts_with("~/") && shell_.state.rules->reads_bash_files;
    is_in_home ? read_in_home(std::string_view(path).substr(2)) : read(path);
  }

  Flow flow = Flow::next;

 private:
  Shell& shell_;
  state::Variables& variables_;
};

void read_bash_files(StartupReader& reader, const builtins::Invocation& invocation,
                     const state::Options& options) {
  if (invocation.is_login && !invocation.skips_profiles) {
    reader.read("/etc/profile");
    if (!reader.read_in_home(".bash_profile") && !reader.read_in_home(".bash_login"))
      reader.read_in_home(".profile");
  }
  if (!options.has(state::Option::interactive)) {
    if (!options.has(state::Option::privileged)) reader.read_named_by("BASH_ENV");
  } else if (!invocation.is_login && !invocation.skips_rc_file) {
    invocation.rc_file.empty() ? reader.read_in_home(".bashrc")
                               : reader.read(std::string(invocation.rc_file));
  }
}

}  // namespace

Flow read_startup_files(Shell& shell, const builtins::Invocation& invocation) {
  StartupReader reader(shell);
  if (shell.state.rules->reads_bash_files) {
    read_bash_files(reader, invocation, shell.state.options);
    return reader.flow;
  }
  if (invocation.is_login && !invocation.skips_profiles) {
    reader.read("/etc/profile");
    reader.read_in_home(".profile");
  }
  if (shell.state.options.has(state::Option::interactive)) reader.read_named_by("ENV");
  return reader.flow;
}

}  // namespace spry::exec
