#include "shell/utilities/identity/record.hpp"

#include <fcntl.h>

#include <cerrno>

#include "base/text.hpp"
#include "shell/utilities/identity/trust.hpp"
#include "shell/utilities/support/input.hpp"

namespace spry::utilities {
namespace {

// Another version of Spry may take forms that were not checked.
constexpr std::string_view record_title = "spry calibration ";
constexpr std::string_view record_header = "spry calibration 1 " SPRY_VERSION "\n";
constexpr std::size_t largest_record = std::size_t{1} << 20;

std::string key_of(std::string_view utility, const FileStamp& stamp) {
  return concatenate({utility, " ", Decimal(static_cast<std::int64_t>(stamp.inode)), " ",
                      Decimal(stamp.size), " ", Decimal(stamp.changed), " "});
}

/// `text` starts with the header.
std::string_view entries_in(std::string_view text) {
  text.remove_prefix(record_header.size());
  if (!text.empty()) text.remove_suffix(1);
  return text.substr(0, text.rfind('\n') + 1);
}

const char* check_record(std::string_view text) {
  constexpr const char* damaged = "it is damaged";
  if (!text.starts_with(record_title) || !text.ends_with('\n')) return damaged;
  if (!text.starts_with(record_header)) return "another version of Spry wrote it";
  return text == Record::text_of(entries_in(text)) ? nullptr : damaged;
}

}  // namespace

std::string user_record_folder(const char* xdg_cache_home, const char* home) {
  const auto is_absolute = [](const char* path) { return path != nullptr && path[0] == '/'; };
  if (is_absolute(xdg_cache_home)) return concatenate({xdg_cache_home, "/spry"});
  return is_absolute(home) ? concatenate({home, "/.cache/spry"}) : "";
}

const char* Record::load(const char* folder) {
  constexpr int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;
  text_.clear();
  const File parent = File::from_call(openat(AT_FDCWD, folder, flags | O_DIRECTORY));
  const File file =
      parent ? File::from_call(openat(parent.descriptor(), record_name, flags | O_NOFOLLOW))
             : File::failure(parent.error());
  if (!file) return file.error() == ENOENT ? nullptr : "it cannot be opened";
  struct stat status;
  for (const File* each : {&parent, &file}) {
    if (fstat(each->descriptor(), &status) != 0 || !is_trusted(*each, status)) {
      return "another user could have written it";
    }
  }
  const bool is_read =
      S_ISREG(status.st_mode) && read_whole(file, status, largest_record, text_) == nullptr;
  const char* fault = check_record(is_read ? text_.view() : "");
  if (fault != nullptr) text_.clear();
  return fault;
}

std::optional<Forms> Record::find(std::string_view utility, const FileStamp& stamp) const {
  if (text_.empty()) return std::nullopt;
  const std::string key = "\n" + key_of(utility, stamp);
  const std::size_t at = text_.view().find(key);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = text_.view().substr(at + key.size());
  return parse_decimal(rest.substr(0, rest.find(' ')));
}

std::string_view Record::entries() const { return text_.empty() ? "" : entries_in(text_.view()); }

std::string Record::entry(std::string_view utility, const FileStamp& stamp, Forms refused,
                          std::string_view path) {
  return concatenate(
      {key_of(utility, stamp), Decimal(static_cast<std::int64_t>(refused)), " ", path, "\n"});
}

std::string Record::text_of(std::string_view entries) {
  return concatenate({record_header, entries, "end ", Decimal(hash_text(entries)), "\n"});
}

}  // namespace spry::utilities
