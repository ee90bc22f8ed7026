#include "shell/expand/pathnames.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "base/buffer.hpp"
#include "shell/expand/ignored_paths.hpp"
#include "shell/expand/pattern_options.hpp"
#include "shell/io/table.hpp"
#include "shell/pattern/glob.hpp"
#include "shell/pattern/glob_automaton.hpp"
#include "shell/pattern/regex/bracket_reader.hpp"
#include "shell/state/listing.hpp"

namespace spry::expand {
namespace {

using Paths = std::vector<std::string_view>;

struct Component {
  const pattern::Glob* glob;
  bool ends_in_slash;
};

/// Matches a component at a time, breadth first, so a long pattern costs no stack or descriptors.
class Walk {
 public:
  Walk(state::State& state, Arena& arena, bool shows_hidden)
      : base_(state.directory.handle()),
        shows_hidden_(shows_hidden),
        skips_dots_(state.options.has(state::Shopt::globskipdots)),
        arena_(arena) {}

  Arena& arena() { return arena_; }
  Paths& paths() { return paths_; }
  int error() const { return error_; }

  void extend(const Component& component) {
    for (const std::string_view prefix : std::exchange(paths_, {})) {
      if (component.glob->is_literal()) {
        add(prefix, component.glob->literal(), component);
      } else {
        add_matches(prefix, component);
      }
    }
  }

  /// For `**/`: each folder stays, and all below it are added. A link to a folder is added if
  /// `takes_links`, but never entered.
  void add_folders(bool takes_links) {
    descend([&](std::string_view prefix, const state::Listing::Entry& entry, bool is_folder) {
      if (is_folder || (takes_links && entry.may_be_directory &&
                        is_directory(join(prefix, entry.name, false), 0))) {
        paths_.push_back(arena_.copy(join(prefix, entry.name, true)));
      }
    });
  }

  /// For a final `**`.
  void add_everything() {
    descend([&](std::string_view prefix, const state::Listing::Entry& entry, bool /*is_folder*/) {
      paths_.push_back(arena_.copy(join(prefix, entry.name, false)));
    });
  }

  void drop_missing() {
    std::erase_if(paths_, [this](std::string_view path) {
      struct stat status {};
      if (fstatat(base_, path.data(), &status, AT_SYMLINK_NOFOLLOW) == 0) return false;
      note(errno);
      return true;
    });
  }

 private:
  /// An error about the path itself only means that nothing there matches.
  void note(int error) {
    if (error != 0 && !io::is_about_path(error)) error_ = error;
  }

  /// Valid until the next call, and followed by a NUL.
  std::string_view join(std::string_view prefix, std::string_view name, bool with_slash) {
    joined_.clear();
    joined_.append(prefix);
    joined_.append(name);
    if (with_slash) joined_.push_back('/');
    return {joined_.c_str(), joined_.size()};
  }

  void add(std::string_view prefix, std::string_view name, const Component& component) {
    paths_.push_back(arena_.copy(join(prefix, name, component.ends_in_slash)));
  }

  bool is_directory(std::string_view path, int flags) {
    struct stat status {};
    if (fstatat(base_, path.data(), &status, flags) == 0) return S_ISDIR(status.st_mode);
    note(errno);
    return false;
  }

  static bool is_dots(std::string_view name) { return name == "." || name == ".."; }

  template <typename Visit>
  void descend(Visit visit) {
    std::erase_if(paths_, [&](auto path) { return !path.empty() && !is_directory(path, 0); });
    for (Paths pending = paths_; !pending.empty();) {
      const std::string_view prefix = pending.back();
      pending.pop_back();
      state::Listing listing(base_, prefix.empty() ? "." : prefix.data());
      while (const auto entry = listing.next()) {
        const std::string_view name = entry->name;
        if (name[0] == '.' && (!shows_hidden_ || is_dots(name))) continue;
        const bool is_folder = entry->is_surely_directory ||
                               (entry->may_be_directory &&
                                is_directory(join(prefix, name, false), AT_SYMLINK_NOFOLLOW));
        if (is_folder) pending.push_back(arena_.copy(join(prefix, name, true)));
        visit(prefix, *entry, is_folder);
      }
      note(listing.error());
    }
  }

  bool matches(const pattern::Glob& glob, std::string_view name) const {
    if (name[0] != '.') return glob.matches(name);
    if (is_dots(name)) return !skips_dots_ && glob.matches_hidden(name);
    return shows_hidden_ ? glob.matches(name) : glob.matches_hidden(name);
  }

  void add_matches(std::string_view prefix, const Component& component) {
    state::Listing listing(base_, prefix.empty() ? "." : prefix.data());
    while (const auto entry = listing.next()) {
      if (component.ends_in_slash && !entry->may_be_directory) continue;
      if (matches(*component.glob, entry->name)) add(prefix, entry->name, component);
    }
    note(listing.error());
  }

  int base_;
  bool shows_hidden_;
  bool skips_dots_;
  int error_ = 0;
  Arena& arena_;
  Buffer joined_;
  Paths paths_{""};
};

/// Takes a `**` from the start of `rest`, with any others straight after it, and walks it.
bool walk_globstar(std::string_view& rest, Walk& walk, bool is_first, bool has_searched) {
  bool is_repeated = false;
  for (; rest.starts_with("**/**/") || rest == "**/**"; is_repeated = true) rest.remove_prefix(3);
  if (rest == "**") {
    rest = {};
    Paths& paths = walk.paths();
    walk.add_everything();
    // bash keeps the slash of a folder that it starts from only if it was written out.
    for (std::string_view& path : paths) {
      if ((has_searched || is_repeated) && path.size() > 1 && path.ends_with('/')) {
        path = walk.arena().copy(path.substr(0, path.size() - 1));
      }
    }
  } else if (rest.starts_with("**/")) {
    rest.remove_prefix(3);
    walk.add_folders(rest.empty() || !is_first);
  } else {
    return false;
  }
  if (rest.empty()) std::erase(walk.paths(), "");
  return true;
}

}  // namespace

std::string_view take_piece(std::string_view& rest, char separator, pattern::GlobOptions options,
                            bool& has_separator) {
  std::size_t length = 0;
  std::size_t skipped = 0;
  for (std::size_t groups = 0; length < rest.size(); ++length) {
    const std::string_view here = rest.substr(length);
    if (groups == 0 && (here[0] == separator || (separator == '/' && here.starts_with("\\/")))) {
      skipped = here[0] == separator ? 1 : 2;
      break;
    }
    if (here[0] == '\\' && here.size() > 1) {
      ++length;
    } else if (here[0] == '[' && separator != '/') {
      length += std::max<std::size_t>(regex::bracket_length(here), 1) - 1;
    } else if (options.extended && here[0] == '(' && here.find(')') != std::string_view::npos) {
      if (groups > 0 ||
          (length > 0 && pattern::GlobAutomaton::has_group(rest.substr(length - 1, 2))))
        ++groups;
    } else if (here[0] == ')' && groups > 0) {
      --groups;
    }
  }
  const std::string_view piece = rest.substr(0, length);
  rest.remove_prefix(length + skipped);
  has_separator = skipped != 0;
  return piece;
}

bool is_pathname_pattern(std::string_view pattern, state::State& state) {
  bool has_open_bracket = false;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char byte = pattern[at];
    if (byte == '*' || byte == '?' || (byte == ']' && has_open_bracket)) return true;
    if (byte == '[' || byte == '/') has_open_bracket = byte == '[';
    if (byte == '\\') ++at;
  }
  return state.options.has(state::Shopt::extglob) && pattern::GlobAutomaton::has_group(pattern);
}

int expand_pathnames(std::string_view pattern, state::State& state, Arena& arena, Paths& paths) {
  using enum state::Shopt;
  const pattern::GlobOptions exact = pattern_options(state, PatternUse::trim);
  pattern::GlobOptions options = exact;
  options.ignore_case = state.options.has(nocaseglob);
  const std::string_view ignored =
      state.rules->has_bash_patterns ? state.variables.ignored_paths() : "";

  // Only an assignment of text turns the option on.
  const bool ignores_by_array = !ignored.empty() && state.variables["GLOBIGNORE"].is_array();
  Walk walk(state, arena, state.options.has(dotglob) || ignores_by_array);
  bool has_searched = false;
  bool all_exist = false;
  for (bool is_first = true; !pattern.empty() && !walk.paths().empty(); is_first = false) {
    if (has_searched && pattern[0] == '/' && state.rules->has_bash_patterns) {
      pattern.remove_prefix(1);  // After a wildcard, bash gives one slash for several.
      continue;
    }
    if (state.options.has(globstar) && walk_globstar(pattern, walk, is_first, has_searched)) {
      has_searched = all_exist = true;
      continue;
    }
    Component component{};
    const std::string_view text = take_piece(pattern, '/', options, component.ends_in_slash);
    const bool folds = options.ignore_case && is_pathname_pattern(text, state);
    component.glob = pattern::Glob::compile(arena, text, folds ? options : exact);
    walk.extend(component);
    has_searched |= !component.glob->is_literal();
    all_exist = !component.glob->is_literal() && !component.ends_in_slash;
  }
  if (!has_searched) return 0;
  if (!all_exist) walk.drop_missing();
  if (!ignored.empty()) drop_ignored_paths(walk.paths(), ignored, options, arena);
  collation_of(state).sort(walk.paths());
  paths.insert(paths.end(), walk.paths().begin(), walk.paths().end());
  return walk.error();
}

}  // namespace spry::expand
