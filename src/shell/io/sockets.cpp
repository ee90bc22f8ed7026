#include "shell/io/sockets.hpp"

#include <netdb.h>
#include <sys/socket.h>

#include <cerrno>
#include <memory>

#include "base/text.hpp"
#include "sys/error.hpp"

namespace spry::io {

std::optional<SocketAddress> socket_address(std::string_view path) {
  constexpr std::string_view tcp = "/dev/tcp/";
  if (!path.starts_with(tcp) && !path.starts_with("/dev/udp/")) return std::nullopt;
  const std::string_view rest = path.substr(tcp.size());
  const std::size_t slash = rest.find('/');
  if (slash == std::string_view::npos) return std::nullopt;
  return SocketAddress{path.starts_with(tcp), rest.substr(0, slash), rest.substr(slash + 1)};
}

[[gnu::cold]] int connect_to(const SocketAddress& address, sys::Descriptor& result,
                             std::string& complaint) {
  addrinfo wanted{};
  wanted.ai_socktype = address.is_stream ? SOCK_STREAM : SOCK_DGRAM;
  addrinfo* found = nullptr;
  const int failure = getaddrinfo(std::string(address.host).c_str(),
                                  std::string(address.service).c_str(), &wanted, &found);
  if (failure != 0) {
    complaint = concatenate(
        {failure == EAI_SERVICE ? address.service : address.host, ": ", gai_strerror(failure)});
    return EINVAL;
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  int error = 0;
  for (const addrinfo* each = found; each != nullptr && error != EINTR; each = each->ai_next) {
    result.reset(socket(each->ai_family, each->ai_socktype | SOCK_CLOEXEC, each->ai_protocol));
    if (result && connect(result.get(), each->ai_addr, each->ai_addrlen) == 0) return 0;
    error = errno;
    complaint = concatenate({result ? "connect: " : "socket: ", sys::error_text(error)});
  }
  return error;
}

}  // namespace spry::io
