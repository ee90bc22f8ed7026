#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shell/utilities/support/paths.hpp"

namespace spry::utilities::finding {

enum class Following : std::uint8_t { never, at_start, always };

struct Route {
  std::int64_t least_depth = 0;
  std::int64_t most_depth = INT64_MAX;
  Following following = Following::never;
  bool contents_first = false;
  bool keeps_to_device = false;
};

/// A file that the walk has come to.
struct Entry {
  /// Looks it up unless that has been done. Returns 0 or an errno value.
  int learn_status();

  int folder = -1;
  const char* name = nullptr;  // Within `folder`.
  std::string_view path = {};  // Followed by a NUL.
  std::size_t start_size = 0;  // Of the part of `path` that was an operand.
  std::int64_t depth = 0;
  mode_t type = 0;  // 0 if it is unknown.
  bool follows = false;
  bool has_status = false;
  bool is_pruned = false;
  bool is_reported = false;  // find complains only once of each.
  struct stat status = {};
};

/// Goes through trees in the order, and with the failures, of GNU's fts.
class Walk {
 public:
  Walk(Host& host, const Route& route) : host_(host), route_(route) {}

  void start_at(std::string_view operand);
  bool has_stopped() const { return has_stopped_; }

 protected:
  ~Walk() = default;

  virtual void visit(Entry& entry) = 0;
  virtual void fail(Entry& entry, int error) = 0;
  virtual void find_loop(std::string_view path, std::string_view ancestor) = 0;

  void stop() { has_stopped_ = true; }
  Host& host() const { return host_; }

 private:
  struct Folder;

  void arrive(Entry& entry, Folder* parent);
  void offer(Entry& entry);
  bool is_own_ancestor(const Entry& entry, const Folder* parent);
  void enter(Entry& entry, Folder* parent);
  void go_through(Folder& folder);

  Host& host_;
  const Route& route_;
  std::string path_;
  dev_t start_device_ = 0;
  std::uint8_t pulse_ = 0;
  bool has_stopped_ = false;
};

/// Opens a folder for reading.
File open_folder(const Entry& entry);

}  // namespace spry::utilities::finding
