// starts: each way to start a child must return while the child still runs, and report a failure.

#include <cerrno>
#include <cstdio>
#include <spry/spry.hpp>

namespace {

void show(const char* name, spry::Result<spry::Child> child) {
  const spry::Result<> started = child ? child->started() : child.error();
  const char* outcome = started ? "runs" : started.error().code == ENOENT ? "absent" : "failed";
  std::printf("%s %s\n", name, outcome);
}

}  // namespace

int main() {
  for (const char* program : {"/no/such/program", "/bin/sleep", "/bin/sleep"}) {
    const auto command = [program] { return spry::Command{program, "600"}; };
    show("group", command().process_group().spawn());
    show("async", command().spawn_async());
    show("session", command().new_session().spawn_async());
  }
}
