#pragma once

#include <sys/stat.h>

#include <span>
#include <string>
#include <vector>

#include "shell/utilities/host.hpp"

namespace spry::utilities {

/// Replaces files as `sed -i` does: each by a new one with its owner and mode, renamed over it.
class InPlace {
 public:
  InPlace(Host& host, std::string_view program, std::string_view backup_suffix)
      : host_(host), program_(program), backup_suffix_(backup_suffix) {}

  /// Returns null, or the reason to decline.
  const char* survey(Arguments paths);

  /// `ends` says where in `texts` each file's new text ends.
  Outcome replace(std::string_view texts, std::span<const std::size_t> ends, int status);

 private:
  struct Target {
    std::string_view path;
    struct stat status;
    std::string backup;     // Empty for none.
    std::string temporary;  // Empty while there is none.
  };

  const char* add(std::string_view path);
  bool write_temporary(Target& target, std::string_view text);
  void remove_temporaries();

  Host& host_;
  std::string_view program_;
  std::string_view backup_suffix_;
  std::vector<Target> targets_;
};

}  // namespace spry::utilities
