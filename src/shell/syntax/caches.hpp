#pragma once

// What the layers above keep in a tree's `mutable` members, which the parser leaves zero.
// Each type is theirs to define, and lives in the tree's unit or outlasts it.

namespace spry::state {
class Variable;
class Command;
}  // namespace spry::state

namespace spry::expand {
struct CompiledArithmetic;
struct KnownPatterns;
}  // namespace spry::expand

namespace spry::exec {
struct PreparedTest;
struct TestForm;
}  // namespace spry::exec
