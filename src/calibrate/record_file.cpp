#include "calibrate/record_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <sstream>
#include <stdexcept>

#include "calibrate/harness/support.hpp"
#include "shell/utilities/identity/record.hpp"
#include "shell/utilities/identity/trust.hpp"
#include "shell/utilities/table.hpp"
#include "sys/write.hpp"

namespace spry::calibrate {
namespace {

using utilities::File;
using utilities::Record;

bool is_still_wanted(const std::string& entry, const Record& record,
                     const std::vector<Subject>& checked) {
  std::istringstream fields(entry);
  std::string name;
  std::string path;
  std::int64_t number = 0;
  std::getline(fields >> name >> number >> number >> number >> number >> std::ws, path);
  const utilities::Utility* utility = utilities::find_utility(name);
  if (utility == nullptr) return false;
  const utilities::FileStamp stamp = utilities::examine(*utility, path.c_str()).stamp;
  const auto replaces = [&](const Subject& subject) {
    return subject.utility == utility && subject.program.stamp == stamp;
  };
  const std::optional<utilities::Forms> refused = record.find(name, stamp);
  return refused && entry + "\n" == Record::entry(name, stamp, *refused, path) &&
         std::ranges::none_of(checked, replaces);
}

}  // namespace

void prepare_record_folder(const std::string& folder, bool for_system) {
  const mode_t mask = umask(for_system ? 022 : 077);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  umask(mask);
  if (error) throw std::system_error(error, "cannot make " + folder);
  const File file = File::from_call(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  struct stat status = {};
  require(file && fstat(file.descriptor(), &status) == 0 && access(folder.c_str(), W_OK) == 0,
          "write in " + folder);
  if (!utilities::is_trusted(file, status)) {
    throw std::runtime_error("another user can write in " + folder +
                             ", so a record there would be ignored");
  }
}

void save_record(const std::string& folder, const std::vector<Subject>& checked) {
  Record old;
  old.load(folder.c_str());
  std::string entries;
  for (const std::string& entry : words(std::string(old.entries()), '\n')) {
    if (is_still_wanted(entry, old, checked)) entries += entry + "\n";
  }
  for (const Subject& subject : checked) {
    if (subject.is_known() && subject.model.refused == 0) continue;
    const std::string path = subject.path.substr(0, subject.path.find('\n'));
    entries += Record::entry(subject.name(), subject.program.stamp, subject.model.refused, path);
  }
  const std::string path = folder + "/" + utilities::record_name;
  std::string temporary = path + ".XXXXXX";
  File file = File::from_call(mkostemp(temporary.data(), O_CLOEXEC));
  require(static_cast<bool>(file), "write in " + folder);
  int error = sys::write_all(file.descriptor(), Record::text_of(entries));
  if (error == 0 && fchmod(file.descriptor(), 0644) != 0) error = errno;
  if (error == 0) error = file.close();
  if (error == 0 && std::rename(temporary.c_str(), path.c_str()) != 0) error = errno;
  if (error == 0) return;
  unlink(temporary.c_str());
  throw std::system_error(error, std::generic_category(), "cannot write " + path);
}

}  // namespace spry::calibrate
