#pragma once

#include <sys/types.h>

#include <optional>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"
#include "shell/utilities/host.hpp"

namespace spry::utilities {

inline constexpr Outcome unknown_account = decline("a user or group is not in the local files");

struct Owner {
  static constexpr id_t unchanged = static_cast<id_t>(-1);

  id_t user = unchanged;
  id_t group = unchanged;
};

/// The process's own group and then the others. Empty if they are too many, or one is there twice.
std::vector<id_t> own_groups();

/// How far the C library's answers for a database of nsswitch.conf are those of its file.
enum class Reliance {
  none,
  first,    // For what the file has.
  numbers,  // Also, no other service has a name that is a number.
};

Reliance reliance_on_files(std::string_view configuration, std::string_view database);

/// Users or groups, as far as their file is sure to give what the real programs would be told.
class Accounts {
 public:
  static Accounts users();
  static Accounts groups();

  Accounts() = default;

  /// `table` is the text of such a file.
  Accounts(Buffer table, Reliance reliance) : table_(std::move(table)), reliance_(reliance) {}

  /// Empty if it is unknown. It lasts as long as this object.
  std::string_view name_of(id_t id) const;

  /// For a name, or for a number that is no name.
  std::optional<id_t> id_of(std::string_view word) const;

 private:
  static Accounts load(std::string_view database, const char* path);

  Buffer table_;
  Reliance reliance_ = Reliance::none;
  // Most files of a listing have one owner.
  mutable id_t last_id_ = Owner::unchanged;
  mutable std::string_view last_name_;
};

}  // namespace spry::utilities
