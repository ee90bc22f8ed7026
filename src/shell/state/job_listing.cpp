// How bash shows jobs.

#include <sys/wait.h>

#include <algorithm>

#include "base/text.hpp"
#include "shell/state/jobs.hpp"
#include "shell/state/signal_names.hpp"
#include "shell/syntax/listing.hpp"

namespace spry::state {
namespace {

constexpr std::size_t status_width = 24;
constexpr std::size_t pid_width = 5;

std::string padded(std::string text, std::size_t width) {
  text.resize(std::max(text.size(), width), ' ');
  return text;
}

std::string status_column(Phase phase, int wait_status) {
  if (phase == Phase::running) return padded("Running", status_width);
  if (phase == Phase::stopped) return padded("Stopped", status_width);
  if (WIFSIGNALED(wait_status)) {
    return padded(signals::description_of(WTERMSIG(wait_status)), status_width) +
           (WCOREDUMP(wait_status) ? "(core dumped) " : "");
  }
  return padded(
      wait_status == 0 ? "Done" : concatenate({"Exit ", Decimal(WEXITSTATUS(wait_status))}),
      status_width);
}

std::string text_of_stage(const syntax::Node* command, std::size_t index, std::size_t count) {
  if (command == nullptr) return "";
  const bool is_split = count > 1 && command->kind == syntax::NodeKind::pipeline;
  return syntax::command_listing(is_split ? *command->as<syntax::Pipeline>().stages[index]
                                          : *command);
}

}  // namespace

std::string list_stages(std::span<const Process> stages, const syntax::Node* command) {
  std::string lines;
  const std::string first_column = status_column(stages[0].phase, stages[0].wait_status);
  for (std::size_t i = 0; i < stages.size(); ++i) {
    const Decimal pid(stages[i].pid);
    std::string column = status_column(stages[i].phase, stages[i].wait_status);
    if (i > 0) {
      lines += "\n     ";
      column = (column == first_column ? padded("", status_width - 2) : column) + "| ";
    }
    lines += padded("", pid_width - std::min(pid_width, pid.view().size()));
    lines += concatenate({pid, " ", column, text_of_stage(command, i, stages.size())});
  }
  return lines;
}

std::string Job::describe_as_bash(char mark, bool with_pid) const {
  const std::string rest = with_pid
                               ? list_stages(stages, command)
                               : concatenate({" ", status_column(phase, wait_status()), text()});
  return concatenate(
      {"[", Decimal(number), "]", {&mark, 1}, " ", rest, phase == Phase::running ? " &\n" : "\n"});
}

}  // namespace spry::state
