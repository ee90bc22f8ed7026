// starter WAY FILE ARGUMENT: starts FILE through one of libc's functions.

#define _GNU_SOURCE
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int spawn(const char* way, char** argv) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (strcmp(way, "spawn-elsewhere") == 0) posix_spawn_file_actions_addchdir_np(&actions, "other");
  pid_t pid = 0;
  int status = 1;
  if ((strcmp(way, "spawnp") == 0 ? posix_spawnp : posix_spawn)(&pid, argv[0], &actions, NULL, argv,
                                                                environ) == 0)
    waitpid(pid, &status, 0);
  return status != 0;
}

static int run_command(const char* way, char** argv) {
  char text[512];
  snprintf(text, sizeof text, "%s %s", argv[0], argv[1]);
  if (strcmp(way, "system") == 0) return system(text) != 0;
  FILE* output = popen(text, "r");
  while (fgets(text, sizeof text, output) != NULL) fputs(text, stdout);
  return pclose(output) != 0;
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const char* way = argv[1];
  argv += 2;
  if (strncmp(way, "spawn", strlen("spawn")) == 0) return spawn(way, argv);
  if (strncmp(way, "exec", strlen("exec")) != 0) return run_command(way, argv);
  if (strcmp(way, "execve") == 0) execve(argv[0], argv, environ);
  if (strcmp(way, "execv") == 0) execv(argv[0], argv);
  if (strcmp(way, "execvp") == 0) execvp(argv[0], argv);
  if (strcmp(way, "execvpe") == 0) execvpe(argv[0], argv, environ);
  if (strcmp(way, "execl") == 0) execl(argv[0], argv[0], argv[1], NULL);
  if (strcmp(way, "execlp") == 0) execlp(argv[0], argv[0], argv[1], NULL);
  if (strcmp(way, "execle") == 0) execle(argv[0], argv[0], argv[1], NULL, environ);
  perror(way);
  return 1;
}
