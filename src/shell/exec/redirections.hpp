#pragma once

#include <cstdint>

#include "shell/exec/parts.hpp"
#include "shell/expand/references.hpp"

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

  /// They last until the caller's io::RedirectionScope ends. Reports a failure. bash lets `{name}>`
  /// and some moves outlast a command, but not a program, whose process would have made them.
  Redirecting apply(const syntax::Redirection* first, bool is_for_program = false);

 private:
  /// One redirection, with its word expanded.
  struct Step {
    const syntax::Redirection& written;
    std::string_view word;
    bool is_for_program;
  };

  Redirecting expand_target(const syntax::Redirection& redirection, std::string_view& word);
  Redirecting carry_out(const Step& step);
  Redirecting copy(const Step& step);
  Redirecting refuse_copy(const Step& step);
  Redirecting close(const Step& step);
  Redirecting open_both(const Step& step, syntax::RedirectionKind kind);
  Redirecting install(const Step& step, io::StreamRef stream);
  Redirecting install_in_variable(const Step& step, io::StreamRef stream);
  bool find_variable(const syntax::Reference& name, expand::Reference& target);
  io::StreamRef open_file(std::string_view word, syntax::RedirectionKind kind);
  io::Opened open_without_clobbering(const char* path);
  [[gnu::cold]] Redirecting refuse(std::string_view subject, std::string_view why);
};

}  // namespace spry::exec
