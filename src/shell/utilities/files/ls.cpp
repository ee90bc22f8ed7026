#include <fcntl.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "shell/utilities/files/listing.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/text/lines.hpp"

namespace spry::utilities {
namespace {

constexpr std::size_t most_names = 20'000;
constexpr off_t largest_folder = off_t{64} << 10;  // Most file systems then hold about 2,000 names.
constexpr int trouble = 2;

struct LsRequest {
  bool shows_hidden = false;
  bool lists_folders_themselves = false;
  bool shows_inodes = false;
  bool follows_links = false;
  bool hides_controls = false;
  bool sorts_by_time = false;
};

struct Line {
  std::string name;
  timespec modified = {};  // Zero unless it decides the order.
  ino_t inode = 0;
};

bool parse(Options& options, LsRequest& request) {
  while (const char option = options.next()) {
    switch (option) {
      case '1': break;
      case 'A': request.shows_hidden = true; break;
      case 'd': request.lists_folders_themselves = true; break;
      case 'i': request.shows_inodes = true; break;
      case 'L': request.follows_links = true; break;
      case 'q': request.hides_controls = true; break;
      case 't': request.sorts_by_time = true; break;
      default: return false;
    }
  }
  return true;
}

bool collates_by_bytes(Host& host) {
  const Locale locale = locale_of(host, Category::collate);
  return locale == Locale::c || locale == Locale::c_utf8;
}

bool list_folder(Host& host, const char* path, const LsRequest& request, std::vector<Line>& lines) {
  if (request.shows_inodes || request.sorts_by_time || request.follows_links) return false;
  struct stat status;
  const File folder = open_path(host.directory(), path, O_RDONLY | O_DIRECTORY, status);
  if (!folder || (status.st_nlink == 0 && host.has(quirk::ls_fails_on_removed_folder)))
    return false;
  if (status.st_size > largest_folder) return false;
  Listing listing(folder);
  while (listing.next()) {
    if (!request.shows_hidden && listing.name()[0] == '.') continue;
    lines.push_back({std::string(listing.name())});
    // The caller declines for the locale.
    if (lines.size() == 2 && !collates_by_bytes(host)) break;
    if (lines.size() > most_names) return false;
  }
  return listing.error() == 0;
}

bool gather(Host& host, Arguments paths, const LsRequest& request, std::vector<Line>& lines) {
  Surveyor surveyor(host);
  for (const std::string_view path : paths) {
    const Operand operand = request.follows_links ? surveyor.follow(path) : surveyor.look(path);
    if (!operand.is_present()) return false;
    if (!operand.is_file() && !request.lists_folders_themselves) {
      return paths.size() == 1 && operand.is_directory() &&
             list_folder(host, path.data(), request, lines);
    }
    lines.push_back({std::string(path), request.sorts_by_time ? operand.status.st_mtim : timespec(),
                     operand.status.st_ino});
  }
  return true;
}

/// Negative if `one` is newer.
int compare_times(const Line& one, const Line& other) {
  const timespec& first = one.modified;
  const timespec& second = other.modified;
  if (first.tv_sec != second.tv_sec) return first.tv_sec > second.tv_sec ? -1 : 1;
  return static_cast<int>(second.tv_nsec - first.tv_nsec);
}

/// qsort keeps the code smaller than std::sort would.
std::vector<const Line*> sorted(const std::vector<Line>& lines) {
  std::vector<const Line*> order(lines.size());
  std::ranges::transform(lines, order.begin(), [](const Line& line) { return &line; });
  if (order.empty()) return order;
  std::qsort(order.data(), order.size(), sizeof(void*), [](const void* left, const void* right) {
    const Line& one = **static_cast<const Line* const*>(left);
    const Line& other = **static_cast<const Line* const*>(right);
    const int by_time = compare_times(one, other);
    return by_time != 0 ? by_time : one.name.compare(other.name);
  });
  return order;
}

bool has_plain_widths(Host& host) {
  return std::ranges::all_of(std::initializer_list<const char*>{"COLUMNS", "TABSIZE"},
                             [&](const char* name) {
                               const char* value = host.environment(name);
                               return value == nullptr || (value[0] != '0' && parse_count(value));
                             });
}

bool is_printable(std::string_view name) {
  return std::ranges::all_of(name, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

}  // namespace

Outcome run_ls(Host& host, Arguments arguments) {
  Options options(host, arguments, "1AdiLqt");
  LsRequest request;
  if (!parse(options, request)) return unknown_option;
  static constexpr std::string_view here[] = {"."};
  const Arguments paths = options.operands().empty() ? here : options.operands();
  if (paths.size() > (request.shows_inodes ? 1 : most_names)) return unsupported_operands;
  if (is_terminal(host, 1)) return decline("terminal");
  if (host.environment("QUOTING_STYLE") != nullptr) return decline("QUOTING_STYLE");
  if (host.has(quirk::ls_always_checks_widths) && !has_plain_widths(host))
    return decline("COLUMNS or TABSIZE");
  std::vector<Line> lines;
  if (!gather(host, paths, request, lines)) return doubtful_operand;

  std::string text;
  const Line* previous = nullptr;
  for (const Line* line : sorted(lines)) {
    if (previous != nullptr && compare_times(*previous, *line) == 0 && !collates_by_bytes(host)) {
      return decline("order depends on the locale");
    }
    if (request.hides_controls && !is_printable(line->name)) return decline("unusual name");
    if (request.shows_inodes) text += std::to_string(line->inode) + " ";
    text += line->name;
    text += '\n';
    previous = line;
  }
  return print(host, arguments, text, 0, trouble);
}

}  // namespace spry::utilities
