#pragma once

#include <string_view>

namespace spry::sys {

/// Whether /etc/ld.so.preload may name a library for every dynamic program. The first call makes
/// one system call.
bool has_system_preload();

/// Whether a value of LD_PRELOAD names any library that might see or change what is done to files.
/// Our own and the common allocators do not.
bool may_watch_files(std::string_view libraries);

}  // namespace spry::sys
