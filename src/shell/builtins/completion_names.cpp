#include "shell/builtins/completion_names.hpp"

#include <unistd.h>

#include <algorithm>

#include "shell/builtins/help.hpp"
#include "shell/builtins/navigation.hpp"
#include "shell/expand/expander.hpp"
#include "shell/state/listing.hpp"
#include "shell/state/signal_names.hpp"
#include "sys/descriptor.hpp"

namespace spry::builtins {
namespace {

class NameFinder {
 public:
  NameFinder(Context& context, std::string_view prefix, std::vector<std::string>& names)
      : context_(context), state_(context.state), prefix_(prefix), names_(names) {}

  void add(Action action) {
    switch (action) {
      case Action::alias:
        for (const auto& alias : state_.aliases.all()) offer(alias.name);
        return;
      case Action::function:
        for (const state::Command* command : state_.commands.functions()) offer(command->name);
        return;
      case Action::arrayvar:
      case Action::exported:
      case Action::variable: return add_variables(action);
      case Action::builtin:
      case Action::disabled:
      case Action::enabled: return add_builtins(action);
      case Action::helptopic:
        for (const std::string_view name : help_topics()) offer(name);
        return;
      case Action::binding: return;  // There is no readline.
      case Action::job:
      case Action::running:
      case Action::stopped: return add_jobs(action);
      case Action::keyword:
        return offer_each(
            "if then else elif fi case esac for select while until do done in function time { } ! "
            "[[ ]] coproc");
      case Action::setopt:
        for (const auto& option : state::option_names(state_.rules->dialect)) offer(option.name);
        return;
      case Action::shopt:
        for (const std::string_view name : state::shopt_names()) offer(name);
        return;
      case Action::signal: return add_signals();
      case Action::command: return add_commands();
      case Action::file:
      case Action::directory: return add_paths(action);
      case Action::user: return add_records("/etc/passwd", action);
      case Action::group: return add_records("/etc/group", action);
      case Action::service: return add_records("/etc/services", action);
      case Action::hostname:
        return add_records(std::string(state_.variables.get("HOSTFILE").value_or("/etc/hosts")),
                           action);
    }
  }

 private:
  void offer(std::string_view name) {
    if (!name.empty() && name.starts_with(prefix_)) names_.emplace_back(name);
  }

  void offer_each(std::string_view names) {
    while (!names.empty()) offer(take_until(names, ' '));
  }

  void add_variables(Action action) {
    for (const state::Variable* variable : state_.variables.sorted()) {
      if (action == Action::arrayvar && !variable->is_array()) continue;
      if (action == Action::exported && !variable->is_exported()) continue;
      if (variable->is_set()) offer(variable->name);
    }
  }

  void add_builtins(Action action) {
    for (const Builtin& builtin : all()) {
      if (builtin.in(state_) == nullptr) continue;
      const bool is_disabled = (state_.disabled_builtins & builtin.bit()) != 0;
      if (action == Action::builtin || is_disabled == (action == Action::disabled)) {
        offer(builtin.name);
      }
    }
  }

  void add_jobs(Action action) {
    state_.jobs.reap();
    std::vector<state::Job*> jobs = state_.jobs.by_currency();
    std::ranges::sort(jobs, std::greater(), &state::Job::number);
    const auto wanted = action == Action::running ? state::Phase::running : state::Phase::stopped;
    for (const state::Job* job : jobs) {
      const std::string text = job->text();
      if (action == Action::job || job->phase == wanted) offer(text.substr(0, text.find(' ')));
    }
  }

  void add_signals() {
    offer("EXIT");
    for (int signal = 1; signal <= state::signals::highest; ++signal) {
      const std::string name = state::signals::bash_name_of(signal);
      offer(is_digit(name[0]) ? concatenate({"SIGJUNK(", name, ")"}) : "SIG" + name);
    }
    offer_each("DEBUG ERR RETURN");
  }

  void add_commands() {
    if (prefix_.find('/') != std::string_view::npos) return add_paths(Action::command);
    for (const Action action : {Action::alias, Action::keyword, Action::function, Action::enabled})
      add(action);
    for (std::string_view list = state_.variables.get("PATH").value_or(""); !list.empty();) {
      const std::string_view entry = take_until(list, ':');
      const std::string folder = concatenate({entry.empty() ? "." : entry, "/"});
      state::Listing listing(state_.directory.handle(), folder.c_str());
      while (const auto found = listing.next()) {
        if (!found->name.starts_with(prefix_)) continue;
        const std::string path = concatenate({folder, found->name});
        if (is_executable(path) && check_directory(context_, path) != 0) offer(found->name);
      }
    }
    if (!prefix_.empty() && check_directory(context_, std::string(prefix_)) == 0) offer(prefix_);
  }

  bool is_executable(const std::string& path) {
    return context_.io.access(path.c_str(), X_OK) == 0;
  }

  std::string without_tilde(std::string_view folder) {
    if (!folder.starts_with('~')) return std::string(folder.empty() ? "./" : folder);
    const std::string_view user = folder.substr(1, folder.find('/') - 1);
    auto home = user.empty() ? state_.variables.get("HOME") : std::nullopt;
    if (!home) home = context_.expander.substituter().home_directory(user);
    return home ? concatenate({*home, folder.substr(user.size() + 1)}) : std::string(folder);
  }

  void add_paths(Action action) {
    const std::string_view written = prefix_.substr(0, prefix_.rfind('/') + 1);
    const std::string_view start = prefix_.substr(written.size());
    const std::string folder = without_tilde(written);
    state::Listing listing(state_.directory.handle(), folder.c_str());
    while (const auto found = listing.next()) {
      const std::string_view name = found->name;
      if (!name.starts_with(start) || (start.empty() && (name == "." || name == ".."))) continue;
      const std::string path = concatenate({folder, name});
      if (action == Action::command && !is_executable(path)) continue;
      if (action == Action::directory && !found->is_surely_directory &&
          (!found->may_be_directory || check_directory(context_, path) != 0)) {
        continue;
      }
      names_.push_back(concatenate({written, name}));
    }
  }

  /// Empty if it cannot be read.
  std::string contents_of(const std::string& path) const {
    const sys::Descriptor file(
        openat(state_.directory.handle(), path.c_str(), O_RDONLY | O_CLOEXEC));
    std::string text;
    char block[4096];
    for (ssize_t size = 0; file && (size = read(file.get(), block, sizeof block)) > 0;) {
      text.append(block, static_cast<std::size_t>(size));
    }
    return text;
  }

  /// A line gives its first field, except that a host's address is passed over for all its names.
  void add_records(const std::string& path, Action action) {
    std::string text = contents_of(path);
    std::ranges::replace(text, '\t', ' ');
    for (std::string_view rest = text; !rest.empty();) {
      std::string_view line = take_until(rest, '\n');
      line = line.substr(0, line.find('#'));
      if (action != Action::hostname) {
        const bool has_tilde = action == Action::user && prefix_.starts_with('~');
        offer(concatenate({has_tilde ? "~" : "", line.substr(0, line.find_first_of(": "))}));
        continue;
      }
      if (!line.empty() && is_digit(line[0])) take_until(line, ' ');
      offer_each(line);
    }
  }

  Context& context_;
  state::State& state_;
  std::string_view prefix_;
  std::vector<std::string>& names_;
};

}  // namespace

void add_completions(Context& context, Action action, std::string_view prefix,
                     std::vector<std::string>& names) {
  NameFinder(context, prefix, names).add(action);
}

}  // namespace spry::builtins
