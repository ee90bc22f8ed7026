#pragma once

#include <span>
#include <string>
#include <string_view>

#include "shell/utilities/identity/model.hpp"

namespace spry::utilities {

/// How to recognise a package's programs among their constants, and which releases we know.
struct Maker {
  Package package;
  std::string_view title;
  std::string_view mark;      // In every one of its programs.
  std::string_view clue;      // In every one of its versions. Empty if its programs hold none.
  std::string_view versions;  // Oldest first, with a space between each two.

  std::string_view oldest() const { return versions.substr(0, versions.find(' ')); }
  std::string_view newest() const { return versions.substr(versions.rfind(' ') + 1); }
};

std::span<const Maker> makers();

/// The first that is among `packages`.
const Maker& maker_of(Package packages);

bool is_known(const Release& release);

/// Such as "GNU sed 4.9".
std::string describe(const Release& release);

}  // namespace spry::utilities
