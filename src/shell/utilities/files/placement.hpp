#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/support/options.hpp"

namespace spry::utilities {

/// Where cp, install, ln or mv puts one source.
struct Placement {
  std::string_view source;
  std::string path;
  Operand old;  // What is there now.
};

/// How the operands of those four name the destination.
struct Target {
  /// Takes -t or -T. False for any other option.
  bool take(char option, const Options& options);

  /// Empty if the operands are at fault or in doubt, or if two sources have one name.
  std::vector<Placement> place(Surveyor& surveyor, Arguments operands) const;

  std::string_view folder = {};
  bool is_never_folder = false;
  bool follows_link = true;
  bool takes_dot = false;      // Whether a source may be "." or end in "/.".
  bool keeps_parents = false;  // A source's whole path is put below the folder.
};

}  // namespace spry::utilities
