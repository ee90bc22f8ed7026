#pragma once

#include <span>
#include <string_view>

namespace spry::sys {

/// Makes `ps` show this process as if it had been started with `arguments`, from a file called
/// `name`. Where the kernel or /proc will not help, the old arguments stay.
void set_process_title(std::string_view name, std::span<const std::string_view> arguments);

}  // namespace spry::sys
