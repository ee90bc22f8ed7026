#pragma once

namespace spry::sys {

/// Whether the file is one of the kernel's controls, as those of /proc, /sys and cgroups are,
/// wherever it is mounted. What a write to one does may depend on which process writes.
/// Also true if that cannot be found out.
bool is_kernel_interface(int descriptor);

}  // namespace spry::sys
