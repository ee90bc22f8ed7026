#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/ref.hpp"

namespace spry::state {

/// What `pushd` has saved, the latest first. The working directory, which `dirs` and DIRSTACK show
/// before these, is not among them. Copies share the paths until one is changed.
class DirectoryStack {
 public:
  std::span<const std::string> paths() const {
    return shared_ ? shared_->paths : std::span<const std::string>();
  }

  std::vector<std::string>& edit() {
    if (!shared_) shared_ = make_ref<Shared>();
    if (shared_->is_shared()) shared_ = make_ref<Shared>(*shared_);
    return shared_->paths;
  }

 private:
  struct Shared : Counted {
    std::vector<std::string> paths;
  };

  Ref<Shared> shared_;
};

}  // namespace spry::state
