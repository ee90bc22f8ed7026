#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spry/spry.h>
#include <sys/wait.h>

int main(void) {
  const struct spry_action actions[] = {
      {.kind = SPRY_CHDIR, .path = "/"},
      {.kind = SPRY_OPEN, .fd = 2, .path = "/dev/null", .flags = O_WRONLY},
  };
  const struct spry_options options = {
      .flags = SPRY_SEARCH | SPRY_SETPGROUP, .actions = actions, .action_count = 2};

  char* script[] = {"sh", "-c", "cat; pwd; echo lost >&2; exit 3", NULL};
  struct spry_exchange exchange = {.input = "in ", .input_size = 3, .timeout_ms = 60000};
  if (spry_capture(&exchange, "sh", &options, script, NULL) != 0) return 1;
  printf("%s%zu %d\n", exchange.output.data, exchange.errors.size, WEXITSTATUS(exchange.status));
  spry_exchange_free(&exchange);

  char* sleeper[] = {"sleep", "600", NULL};
  struct spry_process child;
  int status = 0;
  if (spry_spawn(&child, "/none", NULL, sleeper, NULL) != ENOENT) return 2;
  puts(child.failed_step);
  if (spry_spawn(&child, "sleep", &options, sleeper, NULL) != 0) return 3;
  if (spry_wait(&child, 0, &status) != ETIMEDOUT || spry_kill(&child, 0) != 0) return 4;
  if (spry_kill_group(&child, SIGKILL) != 0 || spry_wait(&child, -1, &status) != 0) return 5;
  printf("%d %d\n", WTERMSIG(status), WEXITSTATUS(spry_system("exit 4")));

  FILE* stream = spry_popen("expr 2 + 3", "re");
  if (stream == NULL) return 6;
  putchar(getc(stream));
  printf(" %d\n", spry_pclose(stream));
  fflush(stdout);
  char* last[] = {"echo", "end", NULL};
  return spry_execvpe("echo", last, last + 2);
}
