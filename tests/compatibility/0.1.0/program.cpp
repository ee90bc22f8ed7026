#include <cstdio>
#include <spry/spry.hpp>

int main() {
  using spry::Command;
  using spry::Stream;

  auto pipeline = Command{"sort"} | Command{"sh", "-c", "cat; echo $A >&2; exit 3"}.env("A", "b");
  spry::Exchange exchange;
  exchange.input = "y\nx\n";
  exchange.timeout = std::chrono::minutes(1);
  const auto sorted = pipeline.process_group().capture(exchange);
  std::printf("%s%s%d %d\n", sorted->out.c_str(), sorted->err.c_str(), sorted->status.code,
              static_cast<int>(sorted->timed_out));

  const auto failed = Command{"true"}.directory("/none").run();
  std::printf("%s %s\n", failed.error().step.c_str(), failed.error().path.c_str());

  auto child = Command{"cat"}.input(Stream::pipe()).output(Stream::pipe()).spawn_async();
  if (!child->started() || !child->write("echo") || child->try_wait()->has_value()) return 1;
  std::puts(child->read()->c_str());
  std::printf("%d\n", child->terminate(std::chrono::minutes(1))->signal);
}
