#include <fcntl.h>
#include <sched.h>

#include <cerrno>
#include <optional>
#include <string>

#include "base/text.hpp"
#include "shell/utilities/files/names.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/input.hpp"
#include "shell/utilities/support/output.hpp"

namespace spry::utilities {
namespace {

/// The start of one of the kernel's files. Empty if it cannot be read.
std::string read_setting(const std::string& path) {
  char text[1024];
  const File file = File::from_call(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const long size = file ? read_some(file.descriptor(), text, sizeof text) : 0;
  return {text, size < 0 ? 0 : static_cast<std::size_t>(size)};
}

/// False only where cgroups are of version 2 alone, and none above this process limits its time.
bool may_have_quota() {
  const std::string line = read_setting("/proc/self/cgroup");
  if (!line.starts_with("0::/") || line.find('\n') != line.size() - 1) return true;
  if (access("/sys/fs/cgroup/cgroup.controllers", F_OK) != 0) return true;
  for (std::string_view group = std::string_view(line).substr(3, line.size() - 4);;
       group = folder_of(group)) {
    const std::string limit = read_setting(concatenate({"/sys/fs/cgroup", group, "/cpu.max"}));
    if (!limit.empty() && !limit.starts_with("max ")) return true;
    if (group == "/") return false;
  }
}

}  // namespace

Outcome run_nproc(Host& host, Arguments arguments) {
  if (arguments.size() > 1) return unknown_option;
  if (host.environment("OMP_THREAD_LIMIT") != nullptr) return decline("OMP_THREAD_LIMIT");
  std::int64_t count = 0;
  if (const char* wanted = host.environment("OMP_NUM_THREADS")) {
    if (!parse_canonical(wanted, count) || count <= 0) return decline("OMP_NUM_THREADS");
  } else {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return would_fail;
    count = CPU_COUNT(&allowed);
    if (count > 1 && host.has(quirk::nproc_heeds_quotas) && may_have_quota()) {
      return decline("it depends on the system");
    }
  }
  return print(host, arguments, concatenate({Decimal(count), "\n"}));
}

}  // namespace spry::utilities
