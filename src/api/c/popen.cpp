#include "api/c/popen.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <atomic>
#include <cstring>
#include <cwchar>
#include <optional>

#include "api/c/lock.hpp"
#include "api/c/owned_array.hpp"
#include "api/c/shell_command.hpp"
#include "spawn/engine.hpp"
#include "spry/spry.h"
#include "sys/descriptor.hpp"
#include "sys/raw.hpp"

namespace spry::api {
namespace {

using Kind = spawn::Action::Kind;

struct Mode {
  bool reads;
  bool writes;
  bool close_on_exec;
};

struct OpenStream {
  FILE* stream;
  int descriptor;
  pid_t pid;  ///< -1 if the shell could not be run.
  OpenStream* next;
};

// Each child must close all the streams that are open, so the lock is held across a spawn.
constinit pthread_mutex_t streams_mutex = PTHREAD_MUTEX_INITIALIZER;
constinit OpenStream* streams = nullptr;
constinit std::atomic<bool> ever_opened = false;

/// A thread that held the lock does not exist after a fork. The list is whole at every moment.
void survive_forks() {
  static constinit pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] {
    pthread_atfork(nullptr, nullptr, [] { pthread_mutex_init(&streams_mutex, nullptr); });
    ever_opened = true;
  });
}

OpenStream*& link_to(const FILE* stream) {
  OpenStream** link = &streams;
  while (*link != nullptr && (*link)->stream != stream) link = &(*link)->next;
  return *link;
}

std::optional<Mode> parse_mode(const char* text) {
  if (text == nullptr || text[std::strspn(text, "rwe+")] != '\0') return std::nullopt;
  const auto has = [&](char letter) { return std::strchr(text, letter) != nullptr; };
  if (has('r') == has('w') || (has('+') && has('w'))) return std::nullopt;
  return Mode{has('r'), has('w') || has('+'), has('e')};
}

/// Returns our end as a stream, or null with errno set.
FILE* open_channel(Mode mode, sys::Descriptor& theirs) {
  const bool two_way = mode.reads && mode.writes;
  int ends[2] = {-1, -1};
  const int result =
      two_way ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) : pipe2(ends, O_CLOEXEC);
  if (result != 0) return nullptr;
  sys::Descriptor ours(ends[mode.reads ? 0 : 1]);
  theirs.reset(ends[mode.reads ? 1 : 0]);
  const char* one_way = mode.reads ? "r" : "w";
  FILE* stream = fdopen(ours.get(), two_way ? "r+" : one_way);
  if (stream == nullptr) return nullptr;
  ours.release();
  std::fwide(stream, -1);  // POSIX makes a command's stream byte-oriented from the start.
  return stream;
}

/// Starts the command and lists its stream. Returns 0 or an errno value.
int start_and_list(const char* command, Mode mode, FILE* stream, int theirs) {
  const Lock lock(streams_mutex);
  std::size_t count = 0;
  for (const OpenStream* open = streams; open != nullptr; open = open->next) ++count;
  OwnedArray<spawn::Action> actions;
  if (!actions.reserve(count + 2)) return ENOMEM;
  for (const OpenStream* open = streams; open != nullptr; open = open->next) {
    if (open->descriptor != theirs) actions.push_back({Kind::close, open->descriptor});
  }
  if (mode.writes) actions.push_back({Kind::duplicate, STDIN_FILENO, theirs});
  if (mode.reads) actions.push_back({Kind::duplicate, STDOUT_FILENO, theirs});

  auto* entry = static_cast<OpenStream*>(std::malloc(sizeof(OpenStream)));
  if (entry == nullptr) return ENOMEM;
  spawn::Started started;
  PlainCommand plain;
  attempt_command(command, {.actions = actions.view()}, plain, [&](const spawn::Plan& plan) {
    started = spawn::start(plan);
    return started.failure;
  });
  if (started.failure && started.failure.step != spawn::Step::exec) {
    std::free(entry);
    return started.failure.error;
  }
  *entry = {stream, fileno(stream), started.pid, streams};
  std::atomic_signal_fence(std::memory_order_release);
  streams = entry;
  if (!mode.close_on_exec) fcntl(entry->descriptor, F_SETFD, 0);
  return 0;
}

std::optional<pid_t> unlist(FILE* stream) {
  const Lock lock(streams_mutex);
  OpenStream*& link = link_to(stream);
  if (link == nullptr) return std::nullopt;
  // Until it is closed, which can take long, no later child may inherit it.
  fcntl(link->descriptor, F_SETFD, FD_CLOEXEC);
  const pid_t pid = link->pid;
  std::free(std::exchange(link, link->next));
  return pid;
}

FILE* open_command(const char* command, const char* mode) {
  const std::optional<Mode> parsed = parse_mode(mode);
  if (command == nullptr || !parsed) {
    errno = EINVAL;
    return nullptr;
  }
  const NoCancellation no_cancellation;
  survive_forks();
  sys::Descriptor theirs;
  FILE* stream = open_channel(*parsed, theirs);
  if (stream == nullptr) return nullptr;
  const int error = start_and_list(command, *parsed, stream, theirs.get());
  if (error == 0) return stream;
  (void)std::fclose(stream);
  errno = error;
  return nullptr;
}

int close_command(FILE* stream) {
  const NoCancellation no_cancellation;
  const std::optional<pid_t> pid = unlist(stream);
  if (!pid) {
    errno = ECHILD;
    return -1;
  }
  const bool flushed = std::fclose(stream) == 0;
  if (*pid < 0) return no_shell_status;
  int status = 0;
  if (const int result = sys::raw_retry(SYS_wait4, *pid, &status, 0, nullptr); result < 0) {
    errno = -result;
    return -1;
  }
  // Lost output is no success. errno is still fclose's.
  return status == 0 && !flushed ? -1 : status;
}

}  // namespace

bool is_command_stream(FILE* stream) {
  if (!ever_opened) return false;
  const Lock lock(streams_mutex);
  return link_to(stream) != nullptr;
}

}  // namespace spry::api

FILE* spry_popen(const char* command, const char* mode) {
  return spry::api::open_command(command, mode);
}

int spry_pclose(FILE* stream) { return spry::api::close_command(stream); }
