#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace spry::utilities {

/// Each has a bit, so that a utility may stand for the programs of several.
enum class Package : std::uint16_t {
  none = 0,
  coreutils = 1,
  diffutils = 2,
  findutils = 4,
  grep = 8,
  sed = 16,
  mawk = 32,
  gawk = 64,
  util_linux = 128,
  hostname = 256,
  ncurses = 512,
  awk = mawk | gawk,
};

constexpr bool overlaps(Package one, Package other) {
  return (static_cast<unsigned>(one) & static_cast<unsigned>(other)) != 0;
}

/// Up to three numbers with dots between them, as one that sorts alike. mawk's is a date.
constexpr std::uint64_t version_number(std::string_view text) {
  std::uint64_t number = 0;
  std::size_t at = 0;
  for (int place = 0; place < 3; ++place, ++at) {
    std::uint64_t part = 0;
    for (; at < text.size() && text[at] != '.'; ++at) {
      part = part * 10 + static_cast<std::uint64_t>(text[at] - '0');
    }
    number = number * 1000 + part;
  }
  return number;
}

/// What a package does from one version up to, but not in, another. An empty end is open.
struct Quirk {
  consteval Quirk(Package maker, std::string_view first, std::string_view end)
      : package(maker),
        from(version_number(first)),
        until(end.empty() ? UINT64_MAX : version_number(end)) {}

  Package package;
  std::uint64_t from;
  std::uint64_t until;
};

struct Release {
  bool has(const Quirk& quirk) const {
    return package == quirk.package && version >= quirk.from && version < quirk.until;
  }

  Package package = Package::none;
  std::uint64_t version = 0;
};

/// A bit for each kind of call that identity/forms.hpp tells apart.
using Forms = std::uint64_t;

/// Where a program that was called by a path names itself without that.
enum class BareName : std::uint8_t { never, in_errors, always };

/// How a real program behaves, for a utility to do likewise.
struct Model {
  Release release = {};
  Forms refused = 0;  // Calibration found that it differs from us in these.

  // These depend on how the release was built.
  BareName bare_name = BareName::never;
  bool has_copy_file_range = true;
  bool has_system_glibc = false;  // So it finds locales where the shell looks for them.
};

}  // namespace spry::utilities
