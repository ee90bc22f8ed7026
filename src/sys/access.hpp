#pragma once

namespace spry::sys {

/// faccessat(2), but right also where a seccomp filter answers faccessat2 with EPERM, as older
/// containers do. `flags` is 0 or AT_EACCESS. Returns 0 or an errno value.
int check_access(int directory, const char* path, int mode, int flags);

}  // namespace spry::sys
