#include "sys/file_systems.hpp"

#include <sys/statfs.h>

#include <algorithm>
#include <cstdint>

namespace spry::sys {

bool is_kernel_interface(int descriptor) {
  // From linux/magic.h, whose older versions lack some.
  static constexpr std::uint32_t types[] = {
      0x9fa0,      // proc
      0x62656572,  // sysfs
      0x27e0eb,    // cgroup
      0x63677270,  // cgroup2
      0x7655821,   // resctrl
      0x74726163,  // tracefs
      0x64626720,  // debugfs
      0x73636673,  // securityfs
      0xf97cff8c,  // selinuxfs
      0x43415d53,  // smackfs
      0x62656570,  // configfs
      0x42494e4d,  // binfmt_misc
  };
  struct statfs status {};
  return fstatfs(descriptor, &status) != 0 ||
         std::ranges::count(types, static_cast<std::uint32_t>(status.f_type)) != 0;
}

}  // namespace spry::sys
