#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sys/descriptor.hpp"

/// bash's /dev/tcp/HOST/PORT and /dev/udp/HOST/PORT.
namespace spry::io {

struct SocketAddress {
  bool is_stream;
  std::string_view host;
  std::string_view service;
};

/// Empty for any other path.
std::optional<SocketAddress> socket_address(std::string_view path);

/// Returns 0, or an errno value and in `complaint` the step that failed. May block for long.
int connect_to(const SocketAddress& address, sys::Descriptor& result, std::string& complaint);

}  // namespace spry::io
