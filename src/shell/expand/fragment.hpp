#pragma once

#include "base/restore.hpp"
#include "shell/expand/expander.hpp"

namespace spry::expand {

/// While it lives, the words being expanded are ones that were parsed from data into its arena.
class Fragment {
 public:
  explicit Fragment(Expander& expander) : current_(expander.unit, unit_.get()) {
    unit_->origin = expander.state().origin;
  }

  Arena& arena() const { return unit_->arena; }

 private:
  Ref<syntax::Unit> unit_ = make_ref<syntax::Unit>();
  Restore<syntax::Unit*> current_;
};

}  // namespace spry::expand
