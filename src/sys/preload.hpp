#pragma once

namespace spry::sys {

/// Whether /etc/ld.so.preload may name a library for every dynamic program. The first call makes
/// one system call.
bool has_system_preload();

}  // namespace spry::sys
