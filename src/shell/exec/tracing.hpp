#pragma once

#include "shell/exec/parts.hpp"

namespace spry::exec {

struct TracerUses {
  state::State& state;
  io::Table& io;
  expand::Expander& expander;
  Substitutions& substitutions;
};

/// `set -x`.
class Tracer : TracerUses {
 public:
  explicit Tracer(const TracerUses& uses) : TracerUses(uses) {}

  [[gnu::cold]] void trace(const syntax::Simple& node, Arguments arguments,
                           std::size_t redirection_mark);

 private:
  bool is_tracing_ = false;
};

}  // namespace spry::exec
