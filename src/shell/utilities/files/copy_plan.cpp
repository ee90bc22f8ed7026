#include "shell/utilities/files/copy_plan.hpp"

#include "shell/utilities/files/attributes.hpp"
#include "shell/utilities/files/names.hpp"

namespace spry::utilities {

const char* CopyPlan::add(const Placement& placement, const Operand& source) {
  if (!source.is_present() || placement.source.ends_with("//")) return doubtful_operand.declined;
  const bool is_new = placement.old.is_missing();
  const std::string holder(folder_of(placement.path));
  if (source.is_directory()) {
    if (!request_.is_recursive) return would_fail.declined;
    holder_ = surveyor_.follow(holder);
    if (!holder_.is_directory()) return doubtful_operand.declined;
  }
  // Whether -p removes what the copy inherits from its folder depends on how cp was built.
  if (request_.preserves && is_new &&
      (attributes_of(surveyor_.directory(), holder).acl ||
       (source.is_directory() && (holder_.status.st_mode & S_ISGID) != 0))) {
    return unusual_metadata.declined;
  }
  placement_ = &placement;
  if (walk({surveyor_.directory(), placement.source.data(), placement.source, source.status, 0})) {
    return nullptr;
  }
  return declined_ != nullptr ? declined_ : unusual_tree.declined;
}

bool CopyPlan::enter(const Entry& entry) {
  constexpr std::size_t longest_copied_path = 1024;
  CopyStep step = {std::string(entry.path), placement_->path, entry.status, placement_->old};
  if (entry.depth > 0) {
    const CopyStep& parent = steps_[open_steps_.back()];
    step.to = path_in(parent.to, entry.name);
    step.old = parent.old.is_missing() ? parent.old : surveyor_.look(step.to);
    if (std::max(step.from.size(), step.to.size()) > longest_copied_path) return false;
  }
  declined_ = judge(step);
  open_steps_.push_back(steps_.size());
  steps_.push_back(std::move(step));
  return declined_ == nullptr;
}

bool CopyPlan::leave(const Entry& /*entry*/) {
  steps_[open_steps_.back()].end = steps_.size();
  open_steps_.pop_back();
  return true;
}

const char* CopyPlan::judge(const CopyStep& step) {
  const mode_t mode = step.source.st_mode;
  const bool is_linked = request_.makes_hard_links && !S_ISDIR(mode);
  bool is_plain = step.old.is_missing();
  if (S_ISDIR(mode)) {
    is_plain = (is_plain || step.old.is_directory()) && (mode & special_bits) == 0;
  } else if (S_ISLNK(mode)) {
    is_plain = is_plain && !request_.follows_links;
  } else if (!S_ISREG(mode) && (request_.is_recursive || request_.preserves || is_linked)) {
    is_plain = false;
  } else if (step.old.is_file() && !is_linked && !request_.removes_destination) {
    is_plain = !request_.keeps_hard_links || (step.source.st_nlink | step.old.status.st_nlink) == 1;
  }
  if (!is_plain) return doubtful_operand.declined;
  if (is_linked) return nullptr;
  if (S_ISREG(mode) && !budget_.take(step.source)) return large_copy.declined;
  return !request_.preserves || has_plain_metadata(step) ? nullptr : unusual_metadata.declined;
}

/// Whether there is nothing to preserve or to undo but owner, permissions and times.
bool CopyPlan::has_plain_metadata(const CopyStep& step) const {
  const int directory = surveyor_.directory();
  const Attributes source = attributes_of(directory, step.from, !S_ISLNK(step.source.st_mode));
  if (source.acl || (source.any && request_.keeps_attributes)) return false;
  if (((step.source.st_mode | step.old.status.st_mode) & special_bits) != 0) return false;
  return step.old.is_missing() ||
         (has_same_owner(step.old.status, step.source) && step.source.st_uid == geteuid() &&
          !attributes_of(directory, step.to).acl);
}

bool CopyPlan::is_free_of_overlap() const {
  for (const CopyStep& step : steps_) {
    const bool is_folder = S_ISDIR(step.source.st_mode);
    if (is_folder && is_same_file(step.source, holder_.status)) return false;
    if (!is_folder && step.old.is_missing()) continue;
    for (const CopyStep& other : steps_) {
      if (step.old.is_present() && is_same_file(step.old.status, other.source)) return false;
      if (&other == &step) continue;
      if (is_folder && is_same_file(step.source, other.source)) return false;
      if (step.old.is_present() && is_same_file(step.old.status, other.old.status)) return false;
    }
  }
  return true;
}

bool has_same_owner(const struct stat& one, const struct stat& other) {
  return one.st_uid == other.st_uid && one.st_gid == other.st_gid;
}

}  // namespace spry::utilities
