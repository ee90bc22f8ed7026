/* libspry for C: start programs quickly and safely on Linux.
 *
 * Every function may be called from any thread. None exits, prints or installs a signal handler,
 * and only spry_system is a cancellation point. */

#ifndef SPRY_SPRY_H
#define SPRY_SPRY_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#define SPRY_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Spawning. These functions return 0 or an errno value, as posix_spawn does. ---- */

enum spry_action_kind {
  SPRY_OPEN = 1,  /* Open `path` with `flags` and `mode` as `fd`. */
  SPRY_CLOSE,     /* Close `fd`, if it is open. */
  SPRY_CLOSEFROM, /* Close `fd` and every descriptor above it. */
  SPRY_DUP2,      /* Copy `source` to `fd`. If they are equal, clear close-on-exec. */
  SPRY_CHDIR,     /* Enter `path`. */
  SPRY_FCHDIR,    /* Enter the directory `fd`. */
  SPRY_TCSETPGRP  /* Give the terminal `fd` to the child's process group. */
};

/* A file action. The child performs its actions in order, after taking on its attributes. */
struct spry_action {
  enum spry_action_kind kind;
  int fd;
  int source;
  const char* path;
  int flags;
  mode_t mode;
};

enum spry_flag {
  SPRY_SEARCH = 1 << 0,        /* Look for a name without a slash in the caller's PATH. */
  SPRY_SETPGROUP = 1 << 1,     /* Join `process_group`; 0 makes a new group. */
  SPRY_SETSID = 1 << 2,        /* Start a new session. */
  SPRY_SETSIGMASK = 1 << 3,    /* Block exactly `signal_mask`. */
  SPRY_SETSCHEDPARAM = 1 << 4, /* Set `priority`. */
  SPRY_SETSCHEDULER = 1 << 5,  /* Set `policy` and `priority`. */
  SPRY_RESETIDS = 1 << 6,      /* Set the effective user and group to the real ones. */
  SPRY_USE_FORK = 1 << 7       /* Do not share memory with the child. */
};

/* The bit for a signal in `signal_mask` and `default_signals`. */
#define SPRY_SIGNAL(number) (UINT64_C(1) << ((number)-1))

/* All zeros gives the defaults, and so does a null pointer. */
struct spry_options {
  unsigned flags; /* Values of spry_flag, or-ed together. */
  const struct spry_action* actions;
  size_t action_count;
  pid_t process_group;
  uint64_t signal_mask;
  uint64_t default_signals; /* Ignored signals to restore. Caught ones always become default. */
  int policy;
  int priority;
};

/* A child. Read the fields, but do not change or copy them. */
struct spry_process {
  pid_t pid;               /* -1 if there is no child, or no longer one. */
  int pidfd;               /* Readable once the child has ended; -1 if the system has no pidfds. */
  const char* failed_step; /* After a failed spawn: "chdir", "open", "exec"... Otherwise null. */
};

/* Starts a program and returns once it has been executed. A null `envp` means the caller's
 * environment. A failure leaves no child; a success must be followed by spry_wait. */
SPRY_API int spry_spawn(struct spry_process* process, const char* path,
                        const struct spry_options* options, char* const argv[], char* const envp[]);

/* Waits for the child to end, releases it, and stores its waitpid status unless `status` is null.
 * A negative timeout means no limit. After ETIMEDOUT the child must still be waited for. ECHILD
 * means that other code took the status. */
SPRY_API int spry_wait(struct spry_process* process, int timeout_ms, int* status);

/* Signal the child, or the process group that it leads. Once the child has been reaped they give
 * ESRCH, so a reused pid is never hit. */
SPRY_API int spry_kill(const struct spry_process* process, int signal);
SPRY_API int spry_kill_group(const struct spry_process* process, int signal);

/* Bytes from malloc, followed by a NUL that `size` does not count. */
struct spry_bytes {
  char* data;
  size_t size;
};

struct spry_exchange {
  /* Set by the caller; zero means none. */
  const void* input;
  size_t input_size;
  size_t max_size; /* Of output and errors together. */
  int timeout_ms;
  int grace_ms; /* Between SIGTERM and SIGKILL, when the child has to be ended. */

  /* Set by spry_capture. */
  struct spry_bytes output;
  struct spry_bytes errors;
  int status;              /* As from waitpid; -1 if there is none. */
  const char* failed_step; /* As in spry_process. */
};

/* Runs a program to its end, feeding it input and collecting what it writes. The options' actions
 * come after the pipes are in place. ETIMEDOUT and EFBIG mean that the child, or the group that it
 * leads, was ended for passing a limit; what it had written is kept. Whatever the result, call
 * spry_exchange_free afterwards. */
SPRY_API int spry_capture(struct spry_exchange* exchange, const char* path,
                          const struct spry_options* options, char* const argv[],
                          char* const envp[]);
SPRY_API void spry_exchange_free(struct spry_exchange* exchange);

/* ---- Replacements for libc's functions, with POSIX's results and errno. ----
 *
 * A command made only of plain words, whose first is no built-in or keyword, runs without a shell,
 * as `sh -c 'exec COMMAND'` would run it. Any other, and any that fails to start, goes to /bin/sh,
 * or to the shell at the path in SPRY_SHELL. Set-id programs ignore SPRY_SHELL. */

/* `mode` is "r", "w", or "r+" for a socket joined to both the command's input and its output.
 * Add "e" for close-on-exec. Close the stream with spry_pclose only. */
SPRY_API FILE* spry_popen(const char* command, const char* mode);
SPRY_API int spry_pclose(FILE* stream);
SPRY_API int spry_system(const char* command);

/* Allocates nothing, so it is safe after fork or vfork. */
SPRY_API int spry_execvpe(const char* file, char* const argv[], char* const envp[]);

#ifdef __cplusplus
}
#endif

#endif
