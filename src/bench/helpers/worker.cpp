#include "bench/helpers/worker.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace spry::bench {
namespace {

void touch_heap(std::size_t size) {
  if (size == 0) return;
  void* const heap =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(heap != MAP_FAILED, "mmap");
  // Whether there are huge pages depends on the moment, and changes a fork's cost a hundredfold.
  madvise(heap, size, MADV_NOHUGEPAGE);
  constexpr int populate_write = 23;  // MADV_POPULATE_WRITE, which older headers lack.
  madvise(heap, size, populate_write);
  const auto page = static_cast<std::size_t>(getpagesize());
  for (std::size_t at = 0; at < size; at += page) static_cast<volatile char*>(heap)[at] = 1;
}

void add_usage(Sample& sample, double sign) {
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    require(getrusage(who, &usage) == 0, "getrusage");
    sample.add(usage, sign);
  }
}

MachineTime machine_time() {
  std::array<char, 256> text{};
  const int fd = open("/proc/stat", O_RDONLY | O_CLOEXEC);
  if (fd < 0) return {};
  const bool readable = read(fd, text.data(), text.size() - 1) > 0;
  close(fd);
  if (!readable) return {};
  std::array<double, 7> seconds{};
  char* next = text.data() + sizeof "cpu";
  for (double& each : seconds) {
    each = std::strtod(next, &next) / static_cast<double>(sysconf(_SC_CLK_TCK));
  }
  const auto [user, nice, system, idle, waiting, interrupts, soft_interrupts] = seconds;
  return {user + nice, system + interrupts + soft_interrupts};
}

Sample measure(const Operation& operation, Job job) {
  Sample sample;
  add_usage(sample, -1);
  const Stopwatch clock;
  operation.repeat(job);
  sample.elapsed = clock.seconds();
  add_usage(sample, 1);
  sample.user = std::max(sample.user, 0.0);  // The subtraction can round to just below zero.
  sample.system = std::max(sample.system, 0.0);
  sample.stalled = job.stalled;
  return sample;
}

Record take_record(const Operation& operation, const Job& job) {
  const MachineTime before = machine_time();
  const Sample sample = measure(operation, job);
  const MachineTime after = machine_time();
  return {job.count, sample, {after.user - before.user, after.system - before.system}};
}

/// Returns the count that fills `seconds`, never below the job's.
std::uint64_t calibrate(const Operation& operation, Job job, double seconds) {
  const std::uint64_t least = job.count;
  for (;; job.count *= 4) {
    double elapsed = measure(operation, job).elapsed;
    if (elapsed < seconds / 4) continue;
    // One cold or disturbed try would leave every sample too short.
    elapsed = std::min(elapsed, measure(operation, job).elapsed);
    if (elapsed < seconds / 8) continue;
    const double fitting = static_cast<double>(job.count) * seconds / elapsed;
    return std::max(least, static_cast<std::uint64_t>(fitting));
  }
}

const Operation* operation_named(std::string_view name) {
  for (const auto table : {start_operations(), own_operations()}) {
    for (const Operation& operation : table) {
      if (operation.name == name) return &operation;
    }
  }
  return nullptr;
}

}  // namespace

void require(bool condition, const char* what) {
  if (condition) return;
  dprintf(STDERR_FILENO, "check failed: %s (last error: %m)\n", what);
  _exit(1);
}

std::uint64_t whole_number(const char* text) { return std::strtoull(text, nullptr, 10); }

void require_exit(int status, std::uint64_t expected) {
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  if (code == static_cast<int>(expected)) return;
  dprintf(STDERR_FILENO, "check failed: a child ended with %d, not %d\n", code,
          static_cast<int>(expected));
  _exit(1);
}

void reap(pid_t child, std::uint64_t expected) {
  require(child > 0, "start a child");
  int status = 0;
  require(waitpid(child, &status, 0) == child, "waitpid");
  require_exit(status, expected);
}

}  // namespace spry::bench

int main(int argc, char** argv) {
  namespace bench = spry::bench;
  constexpr int own_arguments = 6;
  bench::require(argc >= own_arguments, "arguments");
  bench::Job job{argv + own_arguments, bench::whole_number(argv[1])};
  const double seconds = std::strtod(argv[2], nullptr);
  const bench::Operation* const operation = bench::operation_named(argv[5]);
  bench::require(operation != nullptr, argv[5]);
  bench::touch_heap(bench::whole_number(argv[4]));

  if (seconds > 0) {
    job.count = bench::calibrate(*operation, job, seconds);
  } else if (bench::Job warm_up{job.arguments, job.count / 8}; warm_up.count > 0) {
    operation->repeat(warm_up);
  }
  for (std::uint64_t left = bench::whole_number(argv[3]); left > 0; --left) {
    const bench::Record record = bench::take_record(*operation, job);
    bench::require(write(STDOUT_FILENO, &record, sizeof record) == sizeof record, "write");
  }
}
