// libc's names for libspry's functions.

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "api/c/popen.hpp"
#include "spry/spry.h"

namespace {

using Closer = int (*)(FILE*);

/// Closes one of our streams, or hands another to the function that `name` would have meant.
int close_stream(FILE* stream, const char* name, std::atomic<Closer>& next) {
  if (spry::api::is_command_stream(stream)) return spry_pclose(stream);
  if (next == nullptr) next = reinterpret_cast<Closer>(dlsym(RTLD_NEXT, name));
  return next.load()(stream);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved names.
extern "C" {

SPRY_API FILE* popen(const char* command, const char* mode) { return spry_popen(command, mode); }

SPRY_API int pclose(FILE* stream) {
  static constinit std::atomic<Closer> next = nullptr;
  return close_stream(stream, "pclose", next);
}

// glibc lets fclose stand in for pclose, and programs rely on it.
SPRY_API int fclose(FILE* stream) {
  static constinit std::atomic<Closer> next = nullptr;
  return close_stream(stream, "fclose", next);
}

SPRY_API int system(const char* command) { return spry_system(command); }

#ifndef SPRY_HAS_OWN_EXECVPE
SPRY_API int execvpe(const char* file, char* const argv[], char* const envp[]) noexcept {
  return spry_execvpe(file, argv, envp);
}
#endif
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
