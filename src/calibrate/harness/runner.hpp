#pragma once

#include <string>

#include "calibrate/harness/call.hpp"
#include "calibrate/harness/subject.hpp"

namespace spry::calibrate {

/// Runs calls in child processes, each in a tree that is made anew at the same path.
class Runner {
 public:
  Result run_ours(const Subject& subject, const Call& call);
  Result run_real(const Subject& subject, const Call& call);

  /// The absolute path of the tree, which is the working directory of each call.
  const std::string& root() const { return tree_.root(); }

 private:
  ScratchTree tree_;
};

}  // namespace spry::calibrate
