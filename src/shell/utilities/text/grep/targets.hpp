#pragma once

#include <string>
#include <vector>

#include "base/arena.hpp"
#include "shell/pattern/glob.hpp"
#include "shell/utilities/text/grep/request.hpp"

namespace spry::utilities::grep {

/// The files to search, in the real program's order.
class Targets {
 public:
  Targets(Host& host, const Request& request) : host_(host), request_(request) {}

  /// Goes through the operands, and under -r their folders. Returns null, or the reason to decline.
  const char* find();

  /// Call it if `paths` could not be loaded. Moves those that surely do not exist to `missing`.
  bool set_aside_missing();

  /// Each is followed by a NUL.
  Arguments paths() const { return paths_; }
  Arguments missing() const { return missing_; }

  bool has_entered_folder() const { return has_entered_folder_; }

 private:
  const char* add_operand(std::string_view operand);
  const char* enter(const std::string& prefix);
  bool is_wanted(std::string_view name, bool is_folder) const;

  Host& host_;
  const Request& request_;
  Arena arena_;
  std::vector<const pattern::Glob*> globs_;  // For each of the request's rules.
  std::vector<std::string_view> paths_;
  std::vector<std::string_view> missing_;
  std::size_t entries_ = 0;
  bool has_entered_folder_ = false;
};

}  // namespace spry::utilities::grep
