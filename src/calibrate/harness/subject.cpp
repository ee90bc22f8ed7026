#include "calibrate/harness/subject.hpp"

#include <unistd.h>

#include <cstdlib>

#include "calibrate/harness/support.hpp"
#include "shell/utilities/identity/identity.hpp"
#include "shell/utilities/identity/releases.hpp"

namespace spry::calibrate {

bool Subject::is_known() const { return utilities::is_known(program.model.release); }

std::string search_path() {
  const char* variable = std::getenv("PATH");
  std::string path;
  for (const std::string& folder : words(variable == nullptr ? "/usr/bin:/bin" : variable, ':')) {
    if (folder.starts_with('/')) path += (path.empty() ? "" : ":") + folder;
  }
  return path;
}

std::optional<Subject> find_subject(const utilities::Utility& utility) {
  for (const std::string& folder : words(search_path(), ':')) {
    const std::string path = folder + "/" + std::string(utility.name);
    struct stat status;
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    if (access(path.c_str(), X_OK) != 0) continue;
    const utilities::Program program = utilities::examine(utility, path.c_str());
    return Subject{&utility, path, program, utilities::presumed_model(utility, program)};
  }
  return std::nullopt;
}

}  // namespace spry::calibrate
