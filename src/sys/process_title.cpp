#include "sys/process_title.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>

#include "sys/descriptor.hpp"

namespace spry::sys {
namespace {

/// The fields of /proc/self/stat, numbered as in proc(5). Those that cannot be read are 0.
std::array<std::uint64_t, 52> read_own_status() {
  std::array<std::uint64_t, 52> fields{};
  char text[1200] = {};
  const Descriptor file(open("/proc/self/stat", O_RDONLY | O_CLOEXEC));
  const char* at =
      file && read(file.get(), text, sizeof text - 1) > 0 ? std::strrchr(text, ')') : nullptr;
  for (std::size_t i = 3; i < fields.size() && at != nullptr; ++i) {
    at = std::strchr(at + 1, ' ');
    if (at != nullptr) fields[i] = std::strtoull(at, nullptr, 10);
  }
  return fields;
}

}  // namespace

void set_process_title(std::string_view name, std::span<const std::string_view> arguments) {
  prctl(PR_SET_NAME, std::string(name).c_str());
  static std::string* title = nullptr;  // The kernel reads it for as long as the process lives.
  if (title == nullptr) title = new std::string;
  title->clear();
  for (const std::string_view argument : arguments) title->append(argument).push_back('\0');
  // Without privileges, the place of the arguments can be set only together with all the others.
  const std::array fields = read_own_status();
  prctl_mm_map map{};
  map.start_code = fields[26];
  map.end_code = fields[27];
  map.start_stack = fields[28];
  map.start_data = fields[45];
  map.end_data = fields[46];
  map.start_brk = fields[47];
  map.brk = static_cast<std::uint64_t>(syscall(SYS_brk, 0));
  map.arg_start = reinterpret_cast<std::uintptr_t>(title->data());
  map.arg_end = map.arg_start + title->size();
  map.env_start = fields[50];
  map.env_end = fields[51];
  map.exe_fd = UINT32_MAX;
  if (map.env_end != 0) prctl(PR_SET_MM, PR_SET_MM_MAP, &map, sizeof map, 0);
}

}  // namespace spry::sys
