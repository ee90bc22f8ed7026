#include "shell/exec/redirections.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "sys/error.hpp"

namespace spry::exec {

namespace {

using Kind = syntax::RedirectionKind;

int open_flags(Kind kind) {
  switch (kind) {
    case Kind::read: return O_RDONLY;
    case Kind::read_write: return O_RDWR | O_CREAT;
    case Kind::append: return O_WRONLY | O_CREAT | O_APPEND;
    default: return O_WRONLY | O_CREAT | O_TRUNC;
  }
}

bool lacks_descriptor(Kind kind, std::string_view word) {
  return (kind == Kind::copy_input || kind == Kind::copy_output) && word != "-" &&
         (word.empty() || !std::ranges::all_of(word, is_digit));
}

}  // namespace

io::Table::Opened Redirector::open_without_clobbering(const char* path) {
  struct stat status {};
  if (io.stat(path, status) != 0) return io.open(path, O_WRONLY | O_CREAT | O_EXCL);
  if (S_ISREG(status.st_mode)) return {{}, EEXIST};
  return io.open(path, O_WRONLY);
}

/// Leaves `stream` null to close the descriptor. Reports a failure.
bool Redirector::open_target(const syntax::Redirection& redirection, std::string_view word,
                             io::StreamRef& stream) {
  const Kind kind = redirection.kind;
  if (kind == Kind::here_document) {
    stream = io.open_text(word);
    return true;
  }
  if (kind == Kind::copy_input || kind == Kind::copy_output) {
    if (word == "-") return true;
    const auto number = parse_decimal(word);
    if (number && *number <= INT_MAX) stream = Ref(io.stream(static_cast<int>(*number)));
    if (!stream) io::report(state, io, {word, ": ", sys::error_text(EBADF)});
    return static_cast<bool>(stream);
  }
  const std::string_view path = arena.copy(word);
  auto [opened, error] = kind == Kind::write && state.options.has(state::Option::noclobber)
                             ? open_without_clobbering(path.data())
                             : io.open(path.data(), open_flags(kind));
  stream = std::move(opened);
  if (error != 0) {
    io::report(state, io,
               {kind == Kind::read ? "cannot open " : "cannot create ", path, ": ",
                sys::error_text(error)});
  }
  return error == 0;
}

Redirecting Redirector::apply(const syntax::Redirection* first) {
  const ArenaScope temporaries(arena);
  for (const syntax::Redirection* each = first; each != nullptr; each = each->next) {
    std::string_view word;
    if (!expander.text(each->target, word)) return Redirecting::expansion_failed;
    if (lacks_descriptor(each->kind, word)) {
      const bool names_file = each->kind == Kind::copy_output && !word.empty();
      fail(state, io,
           {word, ": Bad fd number",
            names_file ? " (>&file is a bash feature; use >file 2>&1)" : ""});
      return Redirecting::expansion_failed;
    }
    const bool copies = each->kind == Kind::copy_input || each->kind == Kind::copy_output;
    if (copies && parse_decimal(word) == each->descriptor) continue;
    io::StreamRef stream;
    if (!open_target(*each, word, stream)) return Redirecting::failed;
    if (const int error = io.redirect(each->descriptor, std::move(stream))) {
      io::report(state, io, {Decimal(each->descriptor), ": ", sys::error_text(error)});
      return Redirecting::failed;
    }
  }
  return Redirecting::done;
}

}  // namespace spry::exec
