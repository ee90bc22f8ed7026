#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shell/utilities/files/progress.hpp"

namespace spry::utilities {

/// Makes folders for mkdir and install. Each step tells `progress` of its failure, and returns
/// false.
class FolderMaker {
 public:
  /// This bounds the recursion for parents.
  static constexpr std::size_t longest_path = 1024;

  /// A mode that is given is not reduced by the umask.
  FolderMaker(Progress& progress, std::optional<mode_t> parents_mode)
      : progress_(progress), parents_mode_(parents_mode) {}

  bool make(const std::string& path, std::optional<mode_t> mode);

  /// A folder that exists is no failure. Returns through `is_new` whether it was made.
  bool make_with_parents(const std::string& path, std::optional<mode_t> mode, bool& is_new);

  /// Gives `bits` of the folder's mode the values that they have in `mode`.
  bool settle_mode(const std::string& path, mode_t mode, mode_t bits);

 private:
  int try_to_make(const std::string& path, std::optional<mode_t> mode);
  bool fail(std::string_view action, std::string_view path, int error);

  Progress& progress_;
  std::optional<mode_t> parents_mode_;
};

}  // namespace spry::utilities
