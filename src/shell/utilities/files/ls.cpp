#include <fcntl.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include "base/text.hpp"
#include "shell/utilities/files/attributes.hpp"
#include "shell/utilities/files/listing.hpp"
#include "shell/utilities/files/long_listing.hpp"
#include "shell/utilities/files/names.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/quoting.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/missing.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/text/lines.hpp"

namespace spry::utilities {
namespace {

constexpr std::size_t most_names = 20'000;
constexpr std::size_t most_described = 200;        // With -l, or with -t in folders.
constexpr off_t largest_folder = off_t{64} << 10;  // Most file systems then hold about 2,000 names.
constexpr int trouble = 2;
constexpr const char* order_unknown = "order depends on the locale";

struct LsRequest {
  char hidden = '\0';  // The last of -a and -A.
  bool lists_folders_themselves = false;
  bool shows_inodes = false;
  bool follows_links = false;
  bool hides_controls = false;
  bool sorts_by_time = false;
  bool reverses = false;
  bool is_long = false;
  bool shows_ids = false;
};

bool parse(Options& options, LsRequest& request) {
  while (const char option = options.next()) {
    switch (option) {
      case '1': break;
      case 'a':
      case 'A': request.hidden = option; break;
      case 'd': request.lists_folders_themselves = true; break;
      case 'i': request.shows_inodes = true; break;
      case 'n': request.shows_ids = true; [[fallthrough]];
      case 'l': request.is_long = true; break;
      case 'L': request.follows_links = true; break;
      case 'q': request.hides_controls = true; break;
      case 'r': request.reverses = true; break;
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

/// Negative if `one` is newer.
int compare_times(const Listed& one, const Listed& other) {
  const timespec& first = one.status.st_mtim;
  const timespec& second = other.status.st_mtim;
  if (first.tv_sec != second.tv_sec) return first.tv_sec > second.tv_sec ? -1 : 1;
  return static_cast<int>(second.tv_nsec - first.tv_nsec);
}

template <bool by_time>
int compare_listed(const void* left, const void* right) {
  const Listed& one = **static_cast<const Listed* const*>(left);
  const Listed& other = **static_cast<const Listed* const*>(right);
  const int order = by_time ? compare_times(one, other) : 0;
  return order != 0 ? order : one.name.compare(other.name);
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

/// Makes the output of one call. Its steps return null, or the reason to decline.
class Lister {
 public:
  Lister(Host& host, const LsRequest& request) : host_(host), request_(request) {
    if (request.is_long) layout_.emplace(host, request.shows_ids);
  }

  const char* list(Arguments paths) {
    std::vector<Listed> operands;
    if (!gather(paths, operands)) return doubtful_operand.declined;
    std::vector<const Listed*> files;
    if (!sort(operands, files)) return order_unknown;
    std::vector<const Listed*> folders;
    std::erase_if(files, [&](const Listed* file) {
      if (request_.lists_folders_themselves || !S_ISDIR(file->status.st_mode)) return false;
      folders.push_back(file);
      return true;
    });
    if (const char* reason = append_lines(operands, files)) return reason;
    for (const Listed* folder : folders) {
      if (request_.hides_controls && !is_printable(folder->name)) return "unusual name";
      if (paths.size() > 1)
        text_.append(concatenate({text_.empty() ? "" : "\n", folder->name, ":\n"}));
      if (const char* reason = list_folder(folder->name)) return reason;
    }
    return nullptr;
  }

  std::string_view text() const { return text_.view(); }
  const std::vector<std::string_view>& missing() const { return missing_; }

 private:
  bool gather(Arguments paths, std::vector<Listed>& operands) {
    Surveyor surveyor(host_);
    for (const std::string_view path : paths) {
      const bool follows = request_.follows_links || path == "/dev/null";
      Operand operand = follows ? surveyor.follow_source(path) : surveyor.look(path);
      if (operand.is_link() && !request_.is_long && !request_.lists_folders_themselves) {
        const Operand reached = surveyor.follow(path);
        if (!reached.is_file()) operand = reached;
      }
      if (operand.is_absent() && can_complain_of(host_, path)) {
        missing_.push_back(path);
        continue;
      }
      operands.push_back({std::string(path), operand.status});
      if (!operand.is_present() || !describe(operands.back(), path)) return false;
    }
    return true;
  }

  /// Adds what the long format needs. False if it would show more than we know.
  bool describe(Listed& file, std::string_view path) {
    if (!layout_) return true;
    if (!layout_->knows_owner(file.status)) return false;
    const mode_t mode = file.status.st_mode;
    const Attributes attributes = attributes_of(host_.directory(), path, !S_ISLNK(mode));
    if (attributes.acl || attributes.label) return false;
    if ((S_ISCHR(mode) || S_ISBLK(mode)) && !is_null_device(file.status)) return false;
    if (S_ISLNK(mode)) file.target = read_link(host_.directory(), path.data()).value_or("");
    return !S_ISLNK(mode) || !file.target.empty();
  }

  const char* list_folder(const std::string& path) {
    if (request_.shows_inodes || request_.follows_links) return unknown_option.declined;
    std::vector<Listed> entries;
    if (const char* reason = read_folder(path, entries)) return reason;
    std::int64_t blocks = 0;
    for (Listed& entry : entries) {
      if (!request_.is_long && !request_.sorts_by_time) break;
      const std::string inner = path_in(path, entry.name);
      if (fstatat(host_.directory(), inner.c_str(), &entry.status, AT_SYMLINK_NOFOLLOW) != 0 ||
          !describe(entry, inner)) {
        return doubtful_operand.declined;
      }
      blocks += entry.status.st_blocks;
    }
    if (request_.is_long) text_.append(concatenate({"total ", Decimal((blocks + 1) / 2), "\n"}));
    std::vector<const Listed*> order;
    return sort(entries, order) ? append_lines(entries, order) : order_unknown;
  }

  const char* read_folder(const std::string& path, std::vector<Listed>& entries) {
    constexpr const char* large_folder = "large folder";
    struct stat status;
    const File folder = open_path(host_.directory(), path.c_str(), O_RDONLY | O_DIRECTORY, status);
    const bool is_removed = folder && status.st_nlink == 0;
    if (!folder || (is_removed && host_.has(quirk::ls_fails_on_removed_folder))) {
      return doubtful_operand.declined;
    }
    if (status.st_size > largest_folder) return large_folder;
    const bool needs_status = request_.is_long || request_.sorts_by_time;
    Listing listing(folder, request_.hidden == 'a');
    while (listing.next()) {
      if (request_.hidden == '\0' && listing.name()[0] == '.') continue;
      entries.push_back({std::string(listing.name())});
      if (entries.size() == 2 && !request_.sorts_by_time && !collates_by_bytes(host_))
        return order_unknown;
      if (++entry_count_ > (needs_status ? most_described : most_names)) return large_folder;
    }
    return listing.error() == 0 ? nullptr : doubtful_operand.declined;
  }

  /// False if the order depends on the locale. qsort keeps the code smaller than std::sort would.
  bool sort(const std::vector<Listed>& files, std::vector<const Listed*>& order) const {
    for (const Listed& file : files) order.push_back(&file);
    if (order.size() < 2) return true;
    std::qsort(order.data(), order.size(), sizeof(void*),
               request_.sorts_by_time ? compare_listed<true> : compare_listed<false>);
    if (request_.reverses) std::ranges::reverse(order);
    const auto needs_names = [&](const Listed* one, const Listed* other) {
      return !request_.sorts_by_time || compare_times(*one, *other) == 0;
    };
    return collates_by_bytes(host_) ||
           std::ranges::adjacent_find(order, needs_names) == order.end();
  }

  /// The columns are as wide as `all` need.
  const char* append_lines(std::span<const Listed> all, std::span<const Listed* const> shown) {
    if (layout_) layout_->measure(all);
    for (const Listed* file : shown) {
      if (request_.hides_controls && !(is_printable(file->name) && is_printable(file->target))) {
        return "unusual name";
      }
      if (request_.shows_inodes) text_.append(std::to_string(file->status.st_ino) + " ");
      if (!layout_) {
        append_line(text_, file->name);
      } else if (!layout_->append(text_, *file)) {
        return "the time zone is not known";
      }
    }
    return nullptr;
  }

  Host& host_;
  const LsRequest& request_;
  std::optional<LongListing> layout_;
  Buffer text_;
  std::vector<std::string_view> missing_;
  std::size_t entry_count_ = 0;
};

}  // namespace

Outcome run_ls(Host& host, Arguments arguments) {
  Options options(host, arguments, "1aAdilLnqrt");
  LsRequest request;
  if (!parse(options, request)) return unknown_option;
  static constexpr std::string_view here[] = {"."};
  const Arguments paths = options.operands().empty() ? here : options.operands();
  if (paths.size() > (request.shows_inodes ? 1 : request.is_long ? most_described : most_names)) {
    return unsupported_operands;
  }
  if (is_terminal(host, 1)) return decline("terminal");
  if (is_closed(host, 1)) return decline("closed output");
  if (host.environment("QUOTING_STYLE") != nullptr) return decline("QUOTING_STYLE");
  if (host.has(quirk::ls_always_checks_widths) && !has_plain_widths(host))
    return decline("COLUMNS or TABSIZE");
  if (request.is_long && !LongListing::is_usual(host))
    return decline("format depends on a variable");
  Lister lister(host, request);
  if (const char* reason = lister.list(paths)) return decline(reason);
  for (const std::string_view path : lister.missing()) {
    report(host, arguments[0], {"cannot access ", always_quoted(host, path)}, ENOENT);
  }
  return print(host, arguments, lister.text(), lister.missing().empty() ? 0 : trouble, trouble);
}

}  // namespace spry::utilities
