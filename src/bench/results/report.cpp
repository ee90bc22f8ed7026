#include "bench/results/report.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "bench/support/file.hpp"

namespace spry::bench {
namespace {

std::string libc_version() {
  std::array<char, 64> version{};
#ifdef _CS_GNU_LIBC_VERSION
  confstr(_CS_GNU_LIBC_VERSION, version.data(), version.size());
#endif
  return version.data();
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  const std::size_t length =
      std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
  return {text.data(), length};
}

}  // namespace

std::vector<double> Result::per_operation(double Sample::*measure) const {
  std::vector<double> costs;
  costs.reserve(samples.size());
  for (const Sample& sample : samples) {
    costs.push_back(sample.*measure / static_cast<double>(operations));
  }
  return costs;
}

Machine Machine::current() {
  utsname names{};
  uname(&names);
  return {.cpu = read_setting("/proc/cpuinfo", "model name"),
          .architecture = names.machine,
          .kernel = fmt::format("{} {}", names.sysname, names.release),
          .system = read_setting("/etc/os-release", "PRETTY_NAME="),
          .libc = libc_version(),
          .cpus = static_cast<std::uint64_t>(sysconf(_SC_NPROCESSORS_ONLN)),
          .memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))};
}

std::string Machine::description() const {
  std::string text = fmt::format("{} CPU{}", cpus, cpus == 1 ? "" : "s");
  for (const std::string* part : {&cpu, &architecture, &kernel, &system, &libc}) {
    if (!part->empty()) text += ", " + *part;
  }
  return text;
}

Report Report::begin(std::string command, double confidence) {
  return {.command = std::move(command),
          .date = utc_now(),
          .machine = Machine::current(),
          .confidence = confidence};
}

const Result* Report::find(std::string_view name) const {
  for (const Result& result : results) {
    if (result.name == name) return &result;
  }
  return nullptr;
}

void Report::compare(std::string_view name, std::string_view baseline) {
  const Result* const first = find(baseline);
  const Result* const second = find(name);
  if (first == nullptr || second == nullptr) return;
  if (first->samples.size() < 2 || second->samples.size() < 2) return;
  const auto ratio_of = is_interleaved ? paired_ratio : unpaired_ratio;
  const Estimate ratio = ratio_of(first->points(), second->points(), confidence);
  comparisons.push_back({second->name, first->name, ratio, ratio.excludes(1)});
}

double Report::system_share() const {
  std::vector<double> shares;
  for (const Result& result : results) {
    const double system = result.mean(&Sample::system);
    const double total = system + result.mean(&Sample::user);
    if (total > 0) shares.push_back(system / total);
  }
  return summarize_in_place(shares).mean;
}

}  // namespace spry::bench
