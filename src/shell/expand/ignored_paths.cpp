#include "shell/expand/ignored_paths.hpp"

#include <algorithm>

#include "shell/expand/pathnames.hpp"
#include "shell/pattern/glob.hpp"

namespace spry::expand {
namespace {

/// No wildcard matches a slash, except that a final star takes all that is left.
class PathPattern {
 public:
  PathPattern(std::string_view text, pattern::GlobOptions options, Arena& arena)
      : is_open_(text.ends_with('*') && !text.ends_with("\\*")) {
    for (bool goes_on = true; goes_on;) {
      components_.push_back(
          pattern::Glob::compile(arena, take_piece(text, '/', options, goes_on), options));
    }
  }

  bool matches(std::string_view path) const {
    for (std::size_t i = 0;; ++i) {
      const std::size_t slash = path.find('/');
      if (!components_[i]->matches(path.substr(0, slash))) return false;
      if (i + 1 == components_.size()) return is_open_ || slash == std::string_view::npos;
      if (slash == std::string_view::npos) return false;
      path.remove_prefix(slash + 1);
    }
  }

 private:
  std::vector<const pattern::Glob*> components_;
  bool is_open_;
};

}  // namespace

void drop_ignored_paths(std::vector<std::string_view>& paths, std::string_view list,
                        pattern::GlobOptions options, Arena& arena) {
  std::erase_if(paths, [](std::string_view path) {
    const std::string_view name = path.substr(path.rfind('/') + 1);
    return name == "." || name == "..";
  });
  for (bool goes_on = true; goes_on;) {
    const PathPattern ignored(take_piece(list, ':', options, goes_on), options, arena);
    std::erase_if(paths, [&](std::string_view path) { return ignored.matches(path); });
  }
}

}  // namespace spry::expand
