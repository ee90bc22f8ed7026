#include "shell/exec/tracing.hpp"

#include <unistd.h>

#include "base/restore.hpp"
#include "shell/exec/substitutions.hpp"
#include "shell/expand/assignments.hpp"

namespace spry::exec {

namespace {

bool holds_imported_commands(std::string_view prompt, std::string_view imported) {
  return imported.find_first_of("(`") != std::string_view::npos &&
         prompt.find(imported) != std::string_view::npos;
}

}  // namespace

void Tracer::trace(const syntax::Simple& node, Arguments arguments, std::size_t redirection_mark) {
  if (is_tracing_) return;
  const Restore tracing(is_tracing_, true);
  const std::string_view prompt = state.variables.get("PS4").value_or("");
  // Whoever sets the environment does not thereby get to run commands.
  std::string line =
      substitutions.expand_text(prompt, !holds_imported_commands(prompt, state.imported_ps4));
  const char* gap = "";
  for (const syntax::Assignment& assignment : node.assignments) {
    line += concatenate({std::exchange(gap, " "), assignment.name, "=",
                         expander.variable(assignment).value().text()});
  }
  for (const std::string_view argument : arguments)
    line += concatenate({std::exchange(gap, " "), argument});
  line += '\n';
  // The trace goes where standard error went before the command's own redirections.
  const io::RedirectionScope scope(io);
  io.redirect(STDERR_FILENO, io.stream_before(redirection_mark, STDERR_FILENO));
  io.write(STDERR_FILENO, line);
}

}  // namespace spry::exec
