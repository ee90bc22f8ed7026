#pragma once

#include "shell/exec/parts.hpp"

namespace spry::exec {

/// Expands a simple command's words. If `may_declare`, those that follow a declaration built-in
/// and look like assignments are expanded as assignments. False after an error.
bool expand_arguments(expand::Expander& expander, BuiltinHost& host, Tracer& tracer,
                      const syntax::Simple& node, bool may_declare, Arguments& arguments);

}  // namespace spry::exec
