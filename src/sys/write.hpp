#pragma once

#include <string_view>

namespace spry::sys {

/// Writes all of `bytes`, through interruptions, and waits if the descriptor is non-blocking and
/// full. Returns 0 or an errno value.
int write_all(int descriptor, std::string_view bytes);

/// The error that closing `descriptor` would give, which stays open; 0 if there is none.
/// NFS and quotas may report a failed write only then.
int close_error(int descriptor);

}  // namespace spry::sys
