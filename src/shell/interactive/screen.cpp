#include "shell/interactive/screen.hpp"

#include <utility>

namespace spry::interactive {

Screen::Screen(File terminal, const Clusters& clusters)
    : terminal_(std::move(terminal)),
      clusters_(clusters),
      stream_(fopencookie(this, "w", {nullptr, on_write, nullptr, nullptr})) {
  if (stream_) std::setvbuf(stream_.get(), nullptr, _IOLBF, BUFSIZ);
}

void Screen::show(std::string_view text) {
  std::fflush(stream_.get());
  send(text);
}

void Screen::send(std::string_view text) {
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), terminal_.get());
  std::fflush(terminal_.get());
}

ssize_t Screen::on_write(void* owner, const char* bytes, std::size_t size) {
  auto& self = *static_cast<Screen*>(owner);
  std::string text = std::exchange(self.unfinished_, {}).append(bytes, size);
  const std::size_t whole = text.size() - unfinished_length(text);
  self.unfinished_ = text.substr(whole);
  text.resize(whole);
  const WideText wide = widen(text);
  self.send(self.clusters_.narrow(&wide.front(), &wide.back()));
  return static_cast<ssize_t>(size);
}

}  // namespace spry::interactive
