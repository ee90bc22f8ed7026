#include "shell/exec/nested_shells.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <utility>

#include "base/restore.hpp"
#include "shell/exec/observers.hpp"
#include "shell/exec/startup.hpp"
#include "shell/profile/format.hpp"
#include "shell/profile/hooks.hpp"

namespace spry::exec {

namespace {

/// Beyond this a real process takes over, and with it a new stack and table of descriptors.
constexpr int most_nested_shells = 24;

/// A nested shell never prompts, and shares its parent's observers.
class SharedProcess final : public Surroundings {
 public:
  bool settle(bool /*prompts*/, const char* /*profile*/) override { return true; }
  void become_interactive() override {}
  Flow run_prompt() override { return Flow::exit; }
};

/// The script or the command string. Empty if there is neither, or if an option could ask for
/// more than its run.
std::optional<std::string_view> plain_operand(Arguments argv) {
  for (std::size_t i = 1; i < argv.size(); ++i) {
    const std::string_view word = argv[i];
    if (word == "--") return i + 1 < argv.size() ? std::optional(argv[i + 1]) : std::nullopt;
    if (!word.starts_with('-') && !word.starts_with('+')) return word;
    if (word.starts_with("--")) {
      if (word != "--bash" && word != "--norc" && word != "--noprofile" && word != "--posix") break;
    } else if (word.size() == 1 || word.find_first_of("imps") != std::string_view::npos) {
      break;
    } else if (const std::size_t named = word.find_first_of("oO");
               named != std::string_view::npos) {
      if (named + 1 < word.size() || ++i == argv.size() || argv[i] == "interactive" ||
          argv[i] == "monitor" || argv[i] == "stdin")
        break;
    }
  }
  return std::nullopt;
}

bool file_asks_for_parent(int base, const char* path) {
  constexpr std::size_t block_size = std::size_t{32} * 1024;
  constexpr std::size_t overlap = 16;
  constexpr std::size_t most_blocks = 32;  // What follows is data, as in an archive.
  struct stat status {};
  if (fstatat(base, path, &status, 0) != 0 || !S_ISREG(status.st_mode)) return false;
  const sys::Descriptor file(openat(base, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  Buffer block;
  for (std::size_t i = 0; i < most_blocks; ++i) {
    const ssize_t size = pread(file.get(), block.reserve(block_size), block_size,
                               static_cast<off_t>(i * (block_size - overlap)));
    if (size > 0 &&
        find_text({block.data(), static_cast<std::size_t>(size)}, "PPID") != std::string_view::npos)
      return true;
    if (std::cmp_less(size, block_size)) break;
  }
  return false;
}

/// Linux takes this much under any limit. Beyond it, let the kernel say.
bool surely_fits_exec(Arguments argv, char* const* environment) {
  std::size_t total = PATH_MAX;
  for (const std::string_view word : argv) total += word.size() + 1 + sizeof(char*);
  for (const char* entry : entries_of(environment)) total += std::strlen(entry) + 1 + sizeof(char*);
  return total < std::size_t{128} * 1024;
}

/// Gives the variables back before the level ends, to the commands in it that are still under way.
class OwnVariables {
 public:
  explicit OwnVariables(state::Variables& variables)
      : variables_(variables), scope_(variables.open_scope()), mark_(variables.enter_subshell()) {}
  OwnVariables(const OwnVariables&) = delete;
  OwnVariables& operator=(const OwnVariables&) = delete;
  ~OwnVariables() {
    variables_.close_scope(scope_);
    variables_.leave_subshell(mark_);
  }

 private:
  state::Variables& variables_;
  std::size_t scope_;
  state::Variables::Mark mark_;
};

/// What is not inherited goes back to how a process starts.
void forget_all_but_environment(state::State& state, const ShellCall& call) {
  state.variables.hide_uninherited(names_bash(call.argv[0]) || call.argv[1] == "--bash");
  if (state.rules->exports_program_path) {
    state.variables.assign(state.variables["_"], call.program);
    state.variables.mark_exported(state.variables["_"]);
  }
  state.commands.hide_all();
  state::Settings fresh;
  fresh.directory = state.directory;
  state.birth = {};
  state.birth.outermost_scope = state.variables.open_scope();
  fresh.shell_depth = state.subshell_depth();
  static_cast<state::Settings&>(state) = std::move(fresh);
  state.variables.forget_locations();
}

}  // namespace

NestedShells::NestedShells(Shell& shell) : shell_(shell), finder_(shell.state, shell.arena) {}

std::optional<ShellCall> NestedShells::recognize(Arguments arguments,
                                                 const state::Location& location, bool is_renamed) {
  state::State& state = shell_.state;
  if (location.path == nullptr || !state.variables.trusts_environment) return std::nullopt;
  const char* setting = state.variables.exported_text("SPRY_ADOPT");
  const bool adopts = setting != nullptr && std::string_view(setting) == "1";
  const bool is_profiled = profile::recorder != nullptr;
  if (!state.shortcuts().nested && !adopts && !is_profiled && !is_renamed) return std::nullopt;
  std::optional<ShellCall> call = finder_.find(arguments, location, adopts || is_profiled);
  if (call) call->program = shell_.arena.copy(location.path);
  const bool is_others = call && call->is_adopted && !adopts;
  if (call && is_profiled)
    profile::recorder->note_decline(is_others ? profile::other_shell.data()
                                              : "a script may ask for its parent");
  return is_others ? std::nullopt : call;
}

/// Null if the call can run in this process.
const char* NestedShells::obstacle_to(const ShellCall& call, bool replaces) {
  state::State& state = shell_.state;
  const state::Shortcuts shortcuts = state.shortcuts();
  const Level* level = shell_.subshells.innermost();
  if (!shortcuts.nested || !shortcuts.subshell) return state.why_shortcuts_are_off();
  if (state.controls_jobs || (level != nullptr && level->spec().needs_process))
    return "a job needs a process";
  // That makes no process, and leaves nothing of the old shell behind.
  if (level == nullptr && replaces) return "exec replaces the shell";
  if (depth_ >= most_nested_shells) return "shells are nested too deep";
  if (!plain_operand(call.argv)) return "the new shell reads its input, or has an unusual option";
  if (!state.jobs.by_currency().empty()) return "the shell has jobs";
  if (!has_same_observers(state)) return "the new shell has a profile or a log of its own";
  return surely_fits_exec(call.argv, state.variables.environment()) ? nullptr : "too long for exec";
}

bool NestedShells::may_ask_for_parent(const ShellCall& call) const {
  const std::optional<std::string_view> operand = plain_operand(call.argv);
  return std::ranges::any_of(call.argv, asks_for_parent) ||
         (operand && file_asks_for_parent(shell_.state.directory.handle(), operand->data()));
}

void NestedShells::live(const ShellCall& call) {
  const Arguments argv = call.argv;
  state::State& state = shell_.state;
  const Restore depth(depth_, depth_ + 1);
  const Restore birth(state.birth, state.birth);
  const Restore origin(state.origin, {});
  const Restore history(state.history, nullptr);
  const Restore traced(shell_.tracer.redirection_mark, std::nullopt);
  const Restore profiled(profile::function, nullptr);
  const OwnVariables variables(state.variables);
  shell_.subshells.begin_shell(call);
  forget_all_but_environment(state, call);
  SharedProcess process;
  run_shell(shell_, argv, process);
  if (shell_.subshells.innermost() == nullptr || shell_.subshells.innermost()->successor == 0)
    run_last_traps(state, shell_.io, shell_.traps);
}

std::optional<Flow> NestedShells::run(const ShellCall& call, bool replaces,
                                      const syntax::Node* command) {
  const char* obstacle = obstacle_to(call, replaces);
  if (profile::recorder != nullptr) profile::recorder->note_decline(obstacle);
  if (obstacle != nullptr) return std::nullopt;
  if (replaces) {
    live(call);
    return Flow::exit;
  }
  state::Process process = shell_.bodies.run({}, [&] { live(call); });
  shell_.programs.await({&process, 1}, command);
  shell_.state.status = state::exit_status_of(process.wait_status);
  return Flow::next;
}

}  // namespace spry::exec
