#pragma once

#include <cstdint>

#include "shell/exec/parts.hpp"

namespace spry::exec {

enum class Redirecting : std::uint8_t { done, failed, expansion_failed };

struct RedirectorUses {
  state::State& state;
  io::Table& io;
  Arena& arena;
  expand::Expander& expander;
};

/// Carries out redirections.
class Redirector : RedirectorUses {
 public:
  explicit Redirector(const RedirectorUses& uses) : RedirectorUses(uses) {}

  /// They last until the caller's io::RedirectionScope ends. Reports a failure.
  Redirecting apply(const syntax::Redirection* first);

 private:
  bool open_target(const syntax::Redirection& redirection, std::string_view word,
                   io::StreamRef& stream);
  io::Table::Opened open_without_clobbering(const char* path);
};

}  // namespace spry::exec
