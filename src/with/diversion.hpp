#pragma once

#include "base/function_ref.hpp"

namespace spry::with {

/// An exec or a spawn as the program has asked for it.
struct Call {
  const char* file;
  char* const* argv;
  char* const* envp;
  bool searches = false;  // Along the caller's PATH.
};

/// If the call would start the system's sh or bash, by its name or by a `#!` line, gives `start`
/// the path and the arguments with which to start Spry instead. False if it would not, or if
/// `start` fails: then the call must go ahead as it is. Allocates nothing, and keeps errno.
bool divert(const Call& call, FunctionRef<bool(const char*, char* const*)> start);

}  // namespace spry::with
