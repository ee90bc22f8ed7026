#include "shell/utilities/support/output.hpp"

#include <termios.h>

#include "base/buffer.hpp"

namespace spry::utilities {

void report(Host& host, std::string_view program, std::initializer_list<std::string_view> pieces,
            int error) {
  Buffer message;
  const bool is_bare = host.model.bare_name != BareName::never;
  message.append(program.substr(is_bare ? program.rfind('/') + 1 : 0));
  message.append(": ");
  for (const std::string_view piece : pieces) message.append(piece);
  if (error != 0) {
    message.append(": ");
    message.append(error_text(error));
  }
  message.push_back('\n');
  host.write(2, message.view());
}

Outcome print(Host& host, Arguments arguments, std::string_view text, int status,
              int failure_status) {
  if (is_closed(host, 1)) return decline("closed output");
  const int error = text.empty() ? 0 : host.write(1, text);
  if (error == 0) return {status};
  report(host, arguments[0], {"write error"}, error);
  return {failure_status};
}

bool is_closed(Host& host, int descriptor) {
  return host.endpoint(descriptor).kind == Endpoint::Kind::closed;
}

bool is_terminal(Host& host, int descriptor) {
  const Endpoint endpoint = host.endpoint(descriptor);
  termios settings;
  return endpoint.kind == Endpoint::Kind::kernel && tcgetattr(endpoint.descriptor, &settings) == 0;
}

}  // namespace spry::utilities
