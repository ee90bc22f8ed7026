#include "shell/utilities/identity/identity.hpp"

#include <algorithm>
#include <cerrno>

#include "base/text.hpp"
#include "shell/utilities/identity/forms.hpp"
#include "shell/utilities/identity/record.hpp"
#include "shell/utilities/identity/releases.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/table.hpp"

namespace spry::utilities {
namespace {

/// What was found out about a file, valid until the file changes.
struct Verdict {
  dev_t device = 0;
  FileStamp stamp;
  Identity identity;
};

// Each is made on first use: a page of data that a new shell need not touch is a fault saved.
#define SPRY_UTILITY_VERDICT(...) nullptr,
constinit Verdict* verdicts[] = {SPRY_UTILITIES(SPRY_UTILITY_VERDICT)};
#undef SPRY_UTILITY_VERDICT

struct Records {
  Record user;
  Record system;
};

/// They are read when the first utility is called, and are never freed.
const Records& records(Environment& host) {
  static constinit Records* loaded = nullptr;
  if (loaded != nullptr) return *loaded;
  loaded = new Records;
  const std::string folder =
      user_record_folder(host.environment("XDG_CACHE_HOME"), host.environment("HOME"));
  if (!folder.empty()) loaded->user.load(folder.c_str());
  loaded->system.load(system_record_folder);
  return *loaded;
}

Identity judge(const Utility& utility, const char* path, Environment& host) {
  const Program program = examine(utility, path);
  if (program.unfit != nullptr) return {program.unfit, program.model};
  // Even a known release may have been found to differ, through a distribution's patches.
  std::optional<Forms> refused = records(host).user.find(utility.name, program.stamp);
  if (!refused) refused = records(host).system.find(utility.name, program.stamp);
  if (!refused) {
    constexpr const char* unknown = "not a known release; try spry --calibrate";
    return {is_known(program.model.release) ? nullptr : unknown, program.model};
  }
  Model model = presumed_model(utility, program);
  model.refused = *refused;
  const bool differs = (*refused & form::any_call) != 0;
  return {differs ? "calibration found that the program differs" : nullptr, model, true};
}

}  // namespace

const Identity& identify(const Utility& utility, const char* path, const struct stat& status,
                         Environment& host) {
  Verdict*& slot = verdicts[&utility - all_utilities().data()];
  if (slot == nullptr) slot = new Verdict;
  Verdict& verdict = *slot;
  const FileStamp stamp = FileStamp::of(status);
  if (verdict.stamp != stamp || verdict.device != status.st_dev) {
    verdict = {status.st_dev, stamp, judge(utility, path, host)};
  }
  return verdict.identity;
}

Model presumed_model(const Utility& utility, const Program& program) {
  Model model = program.model;
  if (is_known(model.release)) return model;
  const Package found = model.release.package;
  const Maker& maker = maker_of(found == Package::none ? utility.package : found);
  const bool is_older = found != Package::none && model.release.version == 0;
  model.release = {maker.package, version_number(is_older ? maker.oldest() : maker.newest())};
  return model;
}

const Model* model_in_path(const Utility& utility, Environment& host) {
  const char* variable = host.environment("PATH");
  std::string_view rest = variable == nullptr ? "" : variable;
  // dash gives % a meaning in PATH.
  while (rest.starts_with('/') && rest.find('%') == std::string_view::npos) {
    const std::string_view folder = rest.substr(0, rest.find(':'));
    const std::string path = concatenate({folder, "/", utility.name});
    struct stat status;
    if (stat(path.c_str(), &status) == 0) {
      const Identity& identity = identify(utility, path.c_str(), status, host);
      return identity.refusal == nullptr ? &identity.model : nullptr;
    }
    if (errno != ENOENT && errno != ENOTDIR && errno != EACCES) return nullptr;
    rest.remove_prefix(std::min(rest.size(), folder.size() + 1));
  }
  return nullptr;
}

}  // namespace spry::utilities
