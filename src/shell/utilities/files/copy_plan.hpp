#pragma once

#include <string>
#include <vector>

#include "shell/utilities/files/file_copy.hpp"
#include "shell/utilities/files/placement.hpp"
#include "shell/utilities/files/tree_walk.hpp"

namespace spry::utilities {

struct CopyRequest {
  bool force = false;
  bool removes_destination = false;
  bool is_recursive = false;
  bool follows_links = true;
  bool makes_hard_links = false;
  bool preserves = false;  // Mode, owner and times.
  bool keeps_hard_links = false;
  bool keeps_attributes = false;
};

struct CopyStep {
  std::string from;
  std::string to;
  struct stat source;
  Operand old;
  std::size_t end = 0;  // The index after the last step below this one.
  bool is_done = false;
};

/// Finds all that cp would do, without changing anything. It takes only copies in which no step can
/// alter what a later one finds.
class CopyPlan final : private TreeWalk {
 public:
  CopyPlan(Surveyor& surveyor, const CopyRequest& request)
      : TreeWalk(most_copies), surveyor_(surveyor), request_(request) {}

  /// Returns null, or the reason to decline.
  const char* add(const Placement& placement, const Operand& source);

  /// Whether nothing that is written is also read, or written twice.
  bool is_free_of_overlap() const;

  std::vector<CopyStep>& steps() { return steps_; }

 private:
  static constexpr int most_copies = 250;

  bool enter(const Entry& entry) override;
  bool leave(const Entry& entry) override;
  const char* judge(const CopyStep& step);
  bool has_plain_metadata(const CopyStep& step) const;

  Surveyor& surveyor_;
  const CopyRequest& request_;
  const Placement* placement_ = nullptr;
  const char* declined_ = nullptr;
  CopyBudget budget_;
  std::vector<CopyStep> steps_;
  std::vector<std::size_t> open_steps_;  // The folders above the entry, and then itself.
  Operand holder_;                       // The folder that takes the copies, once one is a tree.
};

bool has_same_owner(const struct stat& one, const struct stat& other);

}  // namespace spry::utilities
