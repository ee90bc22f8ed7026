#include "shell/exec/redirections.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "shell/expand/assignments.hpp"
#include "shell/expand/coprocess.hpp"
#include "shell/expand/unsplit.hpp"
#include "shell/io/sockets.hpp"
#include "sys/error.hpp"

namespace spry::exec {

namespace {

using Kind = syntax::RedirectionKind;

constexpr std::string_view ambiguous = "ambiguous redirect";

int open_flags(Kind kind) {
  switch (kind) {
    case Kind::read: return O_RDONLY;
    case Kind::read_write: return O_RDWR | O_CREAT;
    case Kind::append: return O_WRONLY | O_CREAT | O_APPEND;
    default: return O_WRONLY | O_CREAT | O_TRUNC;
  }
}

/// -1 unless `word` is a number that a descriptor could have.
int descriptor_in(std::string_view word) {
  const auto number = parse_decimal(word);
  return number && *number >= 0 && *number <= INT_MAX ? static_cast<int>(*number) : -1;
}

}  // namespace

Redirecting Redirector::refuse(std::string_view subject, std::string_view why) {
  io::report(state, io, {subject, ": ", why});
  return Redirecting::failed;
}

io::Opened Redirector::open_without_clobbering(const char* path) {
  struct stat status {};
  if (io.stat(path, status) != 0) return io.open(path, O_WRONLY | O_CREAT | O_EXCL);
  if (S_ISREG(status.st_mode)) return {{}, EEXIST};
  return io.open(path, O_WRONLY);
}

/// Null after a report.
io::StreamRef Redirector::open_file(std::string_view word, Kind kind) {
  const std::string_view path = arena.copy(word);
  const bool spares_files = kind == Kind::write && state.options.has(state::Option::noclobber);
  const auto address = state.rules->extended_redirections ? io::socket_address(path) : std::nullopt;
  std::string complaint;
  auto [opened, error] = address        ? io.open_socket(*address, complaint)
                         : spares_files ? open_without_clobbering(path.data())
                                        : io.open(path.data(), open_flags(kind));
  if (error == 0) return std::move(opened);
  if (!complaint.empty()) io::report(state, io, {complaint});
  if (!state.rules->bash_messages) {
    refuse(concatenate({kind == Kind::read ? "cannot open " : "cannot create ", path}),
           sys::error_text(error));
  } else if (error == EEXIST && spares_files) {
    refuse(path, "cannot overwrite existing file");
  } else {
    refuse(path, sys::error_text(error));
  }
  return {};
}

bool Redirector::find_variable(const syntax::Reference& name, expand::Reference& target) {
  state::Variable& variable = state.variables.named(name.name);
  return name.subscript != nullptr ? expand::locate(expander, variable, *name.subscript, target)
                                   : expand::follow(expander, variable, target);
}

[[gnu::cold]] Redirecting Redirector::install_in_variable(const Step& step, io::StreamRef stream) {
  const syntax::Reference& name = *step.written.variable;
  const int descriptor = io.lowest_free(state::first_private_descriptor);
  if (descriptor < 0)
    return refuse("redirection error: cannot duplicate fd", sys::error_text(EMFILE));
  expand::Reference target;
  if (!step.is_for_program &&
      !(find_variable(name, target) &&
        expand::assign_text(expander, target, Decimal(descriptor).view()))) {
    return refuse(name.name, "cannot assign fd to variable");
  }
  if (step.is_for_program || state.options.has(state::Shopt::varredir_close)) {
    io.redirect(descriptor, std::move(stream));
  } else {
    io.bind(descriptor, std::move(stream));
  }
  return Redirecting::done;
}

Redirecting Redirector::install(const Step& step, io::StreamRef stream) {
  if (step.written.variable != nullptr) return install_in_variable(step, std::move(stream));
  const int error = io.redirect(step.written.descriptor, std::move(stream));
  return error == 0 ? Redirecting::done
                    : refuse(Decimal(step.written.descriptor), sys::error_text(error));
}

Redirecting Redirector::close(const Step& step) {
  int descriptor = step.written.descriptor;
  if (const syntax::Reference* name = step.written.variable) {
    expand::Reference target;
    if (!find_variable(*name, target)) return Redirecting::expansion_failed;
    const std::string_view text = expand::text_of(expander, target).value_or("");
    descriptor = descriptor_in(text);
    if (descriptor < 0) return refuse(name->name, ambiguous);
  }
  io.redirect(descriptor, {});
  if (!step.is_for_program) expand::note_closed(state, descriptor);
  return Redirecting::done;
}

Redirecting Redirector::open_both(const Step& step, Kind kind) {
  const io::StreamRef stream = open_file(step.word, kind);
  if (!stream) return Redirecting::failed;
  // bash opens the file as a closed standard error, and later puts that back.
  if (!step.is_for_program && io.lowest_free(0) == STDERR_FILENO) io.bind(STDERR_FILENO, stream);
  io.redirect(STDOUT_FILENO, stream);
  io.redirect(STDERR_FILENO, stream);
  return Redirecting::done;
}

/// For a word after `>&` or `<&` that is no number.
Redirecting Redirector::refuse_copy(const Step& step) {
  const syntax::Redirection& written = step.written;
  const bool names_file = written.kind == Kind::copy_output && !step.word.empty();
  if (!state.rules->extended_redirections) {
    fail(state, io,
         {step.word, ": Bad fd number",
          names_file ? " (>&file is a bash feature; use >file 2>&1)" : ""});
    return Redirecting::expansion_failed;
  }
  if (names_file && written.descriptor == STDOUT_FILENO && written.variable == nullptr)
    return open_both(step, Kind::write);
  if (step.word.empty()) return refuse(written.target.source(), sys::error_text(EBADF));
  return refuse(written.variable != nullptr ? written.variable->name : step.word, ambiguous);
}

Redirecting Redirector::copy(const Step& step) {
  const syntax::Redirection& written = step.written;
  if (step.word == "-") return close(step);
  if (step.word.empty() || !std::ranges::all_of(step.word, is_digit)) return refuse_copy(step);
  const int source = descriptor_in(step.word);
  if (source == written.descriptor && written.variable == nullptr) return Redirecting::done;
  const io::StreamRef stream(source >= 0 ? io.stream(source) : nullptr);
  if (!stream) {
    return refuse(state.rules->bash_messages ? written.target.source() : step.word,
                  sys::error_text(EBADF));
  }
  if (written.kind != Kind::move_input && written.kind != Kind::move_output)
    return install(step, stream);
  // bash gives the source back only if there is something to give back to the target.
  const bool is_undone = step.is_for_program || io.is_open(written.descriptor);
  const Redirecting result = install(step, stream);
  if (result != Redirecting::done) return result;
  if (is_undone) {
    io.redirect(source, {});
  } else {
    io.bind(source, {});
  }
  if (!step.is_for_program) expand::note_closed(state, source);
  return result;
}

Redirecting Redirector::carry_out(const Step& step) {
  switch (const Kind kind = step.written.kind) {
    case Kind::here_document: return install(step, io.open_text(step.word));
    case Kind::here_string: return install(step, io.open_text(step.word, "\n"));
    case Kind::write_both: return open_both(step, Kind::write);
    case Kind::append_both: return open_both(step, Kind::append);
    case Kind::copy_input:
    case Kind::copy_output:
    case Kind::move_input:
    case Kind::move_output: return copy(step);
    default: {
      io::StreamRef stream = open_file(step.word, kind);
      return stream ? install(step, std::move(stream)) : Redirecting::failed;
    }
  }
}

Redirecting Redirector::expand_target(const syntax::Redirection& redirection,
                                      std::string_view& word) {
  const syntax::Word& target = redirection.target;
  std::optional<expand::UnsplitScope> unsplit;
  if (redirection.kind == Kind::here_string) unsplit.emplace(state.variables);
  if (!state.rules->redirections_are_split || redirection.kind == Kind::here_document || unsplit) {
    return expander.text(target, word) ? Redirecting::done : Redirecting::expansion_failed;
  }
  expand::Expander::FieldList fields(expander);
  if (!fields.add(target)) return Redirecting::expansion_failed;
  if (fields.so_far().size() != 1) return refuse(target.source(), ambiguous);
  word = fields.so_far()[0];
  return Redirecting::done;
}

Redirecting Redirector::apply(const syntax::Redirection* first, bool is_for_program) {
  const ArenaScope temporaries(arena);
  const pid_t background_pid = state.background_pid;
  for (const syntax::Redirection* each = first; each != nullptr; each = each->next) {
    Step step{*each, {}, is_for_program};
    Redirecting result = expand_target(*each, step.word);
    if (result == Redirecting::done) result = carry_out(step);
    if (is_for_program) state.background_pid = background_pid;
    if (result == Redirecting::done) continue;
    // In bash it is the program's process that such an error would end.
    const bool is_contained = is_for_program && state.rules->extended_redirections;
    return is_contained ? Redirecting::failed : result;
  }
  return Redirecting::done;
}

}  // namespace spry::exec
