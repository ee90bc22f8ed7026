#include <fcntl.h>

#include <cstdio>

#include "base/text.hpp"
#include "shell/utilities/files/names.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/random_name.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption ln_options[] = {{"symbolic", 's'}, {"force", 'f'}, {"no-dereference", 'n'}};

struct Link {
  int directory;
  const char* source;
  bool is_symbolic;

  bool make(const char* path) const {
    return (is_symbolic ? symlinkat(source, directory, path)
                        : linkat(directory, source, directory, path, 0)) == 0;
  }

  /// At no moment is `path` missing.
  bool replace(const std::string& path) const {
    char name[10];
    if (!randomise(name)) return false;
    const std::string temporary = concatenate({folder_of(path), "/", {name, sizeof name}});
    if (!make(temporary.c_str())) return false;
    if (renameat(directory, temporary.c_str(), directory, path.c_str()) == 0) return true;
    unlinkat(directory, temporary.c_str(), 0);
    return false;
  }
};

bool may_replace(Surveyor& surveyor, std::string_view source_path, const Operand& old) {
  if (old.is_link()) return true;
  const Operand source = surveyor.follow(source_path);
  return old.is_file() && !source.is_doubtful() && !is_same_file(source.status, old.status);
}

}  // namespace

Outcome run_ln(Host& host, Arguments arguments) {
  Options options(host, arguments, "sfn", ln_options);
  bool symbolic = false;
  bool force = false;
  bool follows_link = true;
  while (const char option = options.next()) {
    switch (option) {
      case 's': symbolic = true; break;
      case 'f': force = true; break;
      case 'n': follows_link = false; break;
      default: return unknown_option;
    }
  }
  const Arguments paths = options.operands();
  if (paths.size() != 2) return unsupported_operands;

  Surveyor surveyor(host);
  if (!symbolic && !surveyor.look(paths[0]).is_file()) return doubtful_operand;
  const Link link = {surveyor.directory(), paths[0].data(), symbolic};
  const auto [to, old] = surveyor.destination(paths[0], paths[1], follows_link);
  if (old.is_missing()) return link.make(to.c_str()) ? Outcome() : would_fail;
  if (!force || !may_replace(surveyor, paths[0], old)) return doubtful_operand;
  return link.replace(to) ? Outcome() : would_fail;
}

}  // namespace spry::utilities
