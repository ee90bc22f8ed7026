#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <optional>

#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/progress.hpp"
#include "shell/utilities/files/tree_walk.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/missing.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/system/accounts.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption chown_options[] = {
    {"recursive", 'R'}, {"no-dereference", 'h'}, {"reference", '\1'}};

/// Reads USER, USER:GROUP or :GROUP.
std::optional<Owner> parse_owner(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::optional<id_t> user =
      colon == 0 ? Owner::unchanged : Accounts::users().id_of(text.substr(0, colon));
  const std::optional<id_t> group =
      colon == text.npos ? Owner::unchanged : Accounts::groups().id_of(text.substr(colon + 1));
  return user && group ? std::optional(Owner{*user, *group}) : std::nullopt;
}

std::optional<Owner> parse_group(std::string_view text) {
  const std::optional<id_t> group = Accounts::groups().id_of(text);
  return group ? std::optional(Owner{.group = *group}) : std::nullopt;
}

/// Whether we may give our own files that owner. Otherwise each file of a tree would get a message.
bool may_give(Owner owner) {
  const uid_t user = geteuid();
  if (user == 0) return true;
  if (owner.user != Owner::unchanged && owner.user != user) return false;
  return owner.group == Owner::unchanged || std::ranges::count(own_groups(), owner.group) != 0;
}

class OwnerCheck final : public TreeWalk {
  bool enter(const Entry& entry) override { return is_ours(entry.status); }
};

class OwnerChanger final : public TreeWalk {
 public:
  OwnerChanger(Progress& progress, Owner owner, bool follows_link)
      : progress_(progress), owner_(owner), flags_(follows_link ? 0 : AT_SYMLINK_NOFOLLOW) {}

  bool leave(const Entry& entry) override {
    if (fchownat(entry.folder, entry.name, owner_.user, owner_.group, flags_) == 0) {
      progress_.note_change();
    } else {
      const bool has_user = owner_.user != Owner::unchanged;
      progress_.fail(has_user ? "changing ownership of" : "changing group of", entry.path, errno);
    }
    return !progress_.has_declined();
  }

 private:
  bool enter(const Entry& /*entry*/) override { return true; }

  Progress& progress_;
  Owner owner_;
  int flags_;
};

struct OwnerChange {
  std::optional<Owner> owner;
  bool is_recursive = false;
  bool follows_link = true;
};

Outcome change_owners(Host& host, Arguments arguments, const OwnerChange& change, Arguments paths) {
  Surveyor surveyor(host);
  OwnerCheck check;
  const auto top = [&](std::string_view path, const Operand& operand) {
    return TreeWalk::Entry{surveyor.directory(), path.data(), path, operand.status, 0};
  };
  for (const std::string_view path : paths) {
    const Operand operand = change.follows_link ? surveyor.follow(path) : surveyor.look(path);
    if (operand.is_doubtful() || path.ends_with("//")) return doubtful_operand;
    if (operand.is_absent() && !can_complain_of(host, path)) return doubtful_operand;
    if (operand.is_absent()) continue;
    if (!is_ours(operand.status)) return would_fail;
    if (change.is_recursive && !check.walk(top(path, operand))) return unusual_tree;
  }
  Progress progress(host, arguments);
  OwnerChanger changer(progress, change.owner.value_or(Owner()), change.follows_link);
  for (const std::string_view path : paths) {
    const Operand operand = surveyor.look(path);
    if (operand.is_absent()) {
      progress.fail_as_missing("cannot access", path);
    } else if (!change.is_recursive) {
      changer.leave(top(path, operand));
    } else if (!changer.walk(top(path, operand))) {
      progress.fail("cannot read directory", path, errno);
    }
    if (progress.has_declined()) break;
  }
  return progress.outcome();
}

Outcome run_owner_change(Host& host, Arguments arguments, bool is_for_group) {
  Options options(host, arguments, "Rh\1:", chown_options);
  OwnerChange change;
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    if (option == '\1') {
      const Operand reference = Surveyor(host).follow(options.value());
      if (!reference.is_present()) return doubtful_operand;
      change.owner = {is_for_group ? Owner::unchanged : reference.status.st_uid,
                      reference.status.st_gid};
      continue;
    }
    change.is_recursive |= option == 'R';
    change.follows_link = false;
  }
  Arguments paths = options.operands();
  if (paths.size() < (change.owner ? 1 : 2)) return unsupported_operands;
  if (!change.owner) {
    change.owner = is_for_group ? parse_group(paths[0]) : parse_owner(paths[0]);
    paths = paths.subspan(1);
  }
  if (!change.owner) return unknown_account;
  return may_give(*change.owner) ? change_owners(host, arguments, change, paths) : would_fail;
}

}  // namespace

Outcome run_chown(Host& host, Arguments arguments) {
  return run_owner_change(host, arguments, false);
}

Outcome run_chgrp(Host& host, Arguments arguments) {
  return run_owner_change(host, arguments, true);
}

}  // namespace spry::utilities
