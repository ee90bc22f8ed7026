#include "shell/utilities/files/long_listing.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "shell/utilities/files/mode.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/paths.hpp"
#include "shell/utilities/time/format.hpp"

namespace spry::utilities {

bool LongListing::is_usual(Host& host) {
  for (const char* name :
       {"BLOCKSIZE", "BLOCK_SIZE", "LANGUAGE", "LS_BLOCK_SIZE", "POSIXLY_CORRECT", "TIME_STYLE"}) {
    if (host.environment(name) != nullptr) return false;
  }
  return writes_times_as_c(host) && !may_translate_messages(host);
}

LongListing::LongListing(Host& host, bool shows_ids)
    : shows_ids_(shows_ids),
      users_(shows_ids ? Accounts() : Accounts::users()),
      groups_(shows_ids ? Accounts() : Accounts::groups()),
      zone_(host) {}

std::string LongListing::cell(const struct stat& status, std::size_t column) const {
  if (column == 1 && !shows_ids_) return std::string(users_.name_of(status.st_uid));
  if (column == 2 && !shows_ids_) return std::string(groups_.name_of(status.st_gid));
  if (column == 3 && is_null_device(status)) return "1, 3";
  const std::int64_t numbers[] = {static_cast<std::int64_t>(status.st_nlink), status.st_uid,
                                  status.st_gid, status.st_size};
  return std::string(Decimal(numbers[column]).view());
}

bool LongListing::knows_owner(const struct stat& status) const {
  return !cell(status, 1).empty() && !cell(status, 2).empty();
}

void LongListing::measure(std::span<const Listed> files) {
  clock_gettime(CLOCK_REALTIME, &now_);
  for (std::size_t column = 0; column < column_count; ++column) {
    widths_[column] = 0;
    for (const Listed& file : files) {
      widths_[column] = std::max(widths_[column], cell(file.status, column).size());
    }
  }
}

bool LongListing::append(Buffer& text, const Listed& file) const {
  constexpr time_t half_a_year = 31'556'952 / 2;
  text.append(mode_letters(file.status.st_mode));
  for (std::size_t column = 0; column < column_count; ++column) {
    const std::string word = cell(file.status, column);
    const std::string padding(widths_[column] - word.size(), ' ');
    const bool is_name = !shows_ids_ && (column == 1 || column == 2);
    text.append(concatenate({" ", is_name ? word : padding, is_name ? padding : word}));
  }
  const std::pair changed(file.status.st_mtim.tv_sec, file.status.st_mtim.tv_nsec);
  const bool is_recent = std::pair(now_.tv_sec - half_a_year, now_.tv_nsec) < changed &&
                         changed < std::pair(now_.tv_sec, now_.tv_nsec);
  const std::optional<LocalTime> time = zone_.at(file.status.st_mtim);
  if (!time || !append_time(text, is_recent ? " %b %e %H:%M " : " %b %e  %Y ", *time, true)) {
    return false;
  }
  text.append(concatenate({file.name, file.target.empty() ? "" : " -> ", file.target, "\n"}));
  return true;
}

}  // namespace spry::utilities
