#include <fcntl.h>

#include <cerrno>
#include <optional>

#include "base/text.hpp"
#include "shell/utilities/files/names.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/random_name.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption mktemp_options[] = {{"directory", 'd'}, {"quiet", 'q'}, {"dry-run", 'u'}};
constexpr std::size_t fewest_random_letters = 3;

struct MktempRequest {
  bool makes_folder = false;
  bool is_quiet = false;
  bool is_dry_run = false;
  bool prefers_tmpdir = false;
  std::optional<std::string_view> folder;
};

/// The folder that the template is relative to; empty if it stands alone.
std::string_view choose_folder(Host& host, const MktempRequest& request, bool has_template) {
  if (has_template && !request.prefers_tmpdir && !request.folder) return {};
  const char* variable = host.environment("TMPDIR");
  const std::string_view tmpdir = variable == nullptr ? "" : variable;
  const std::string_view given = request.folder.value_or("");
  if (!tmpdir.empty() && (request.prefers_tmpdir || given.empty())) return tmpdir;
  return given.empty() ? "/tmp" : given;
}

/// Empty if the template is one for the real program to judge.
std::string choose_path(Host& host, const MktempRequest& request, Arguments templates) {
  std::string name(templates.empty() ? "tmp.XXXXXXXXXX" : templates[0]);
  const std::size_t end = name.rfind('X') + 1;
  if (end == 0 || name.find('/', end) != std::string::npos) return {};
  const std::size_t start = name.find_last_not_of('X', end - 1) + 1;
  if (end - start < fewest_random_letters || !randomise({&name[start], end - start})) return {};
  const std::string_view folder =
      without_trailing_slashes(choose_folder(host, request, !templates.empty()));
  if (folder.empty()) return name;
  if (folder == "/" || name.find('/') != std::string::npos) return {};
  return concatenate({folder, "/", name});
}

bool create(int directory, const char* path, bool is_folder) {
  if (is_folder) return mkdirat(directory, path, S_IRWXU) == 0;
  constexpr int flags = O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC;
  File file = File::from_call(openat(directory, path, flags, S_IRUSR | S_IWUSR));
  if (!file) return false;
  if (file.close() == 0) return true;
  unlinkat(directory, path, 0);
  return false;
}

}  // namespace

Outcome run_mktemp(Host& host, Arguments arguments) {
  Options options(host, arguments, "dqutp:", mktemp_options);
  MktempRequest request;
  while (const char option = options.next()) {
    switch (option) {
      case 'd': request.makes_folder = true; break;
      case 'q': request.is_quiet = true; break;
      case 'u': request.is_dry_run = true; break;
      case 't': request.prefers_tmpdir = true; break;
      case 'p': request.folder = options.value(); break;
      default: return unknown_option;
    }
  }
  if (options.operands().size() > 1) return unsupported_operands;
  if (is_closed(host, 1)) return decline("closed output");
  const std::string path = choose_path(host, request, options.operands());
  if (path.empty()) return decline("unusual template");
  // If the name is taken, the real program tries others.
  Surveyor surveyor(host);
  if (!surveyor.look(path).is_missing()) return doubtful_operand;
  if (request.is_dry_run) return print(host, arguments, path + "\n");
  if (!create(surveyor.directory(), path.c_str(), request.makes_folder)) return would_fail;
  int error = host.write(1, path + "\n");
  if (error == 0) error = host.close_output();
  if (error == 0) return {};
  unlinkat(surveyor.directory(), path.c_str(), request.makes_folder ? AT_REMOVEDIR : 0);
  if (!request.is_quiet) report(host, arguments[0], {"write error"}, error);
  return {1};
}

}  // namespace spry::utilities
