#include "shell/utilities/identity/releases.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace spry::utilities {
namespace {

using namespace std::string_view_literals;

constexpr Maker all_makers[] = {
    {Package::coreutils, "GNU coreutils", "GNU coreutils\0"sv, ".",
     "8.32 9.0 9.1 9.2 9.3 9.4 9.5 9.6 9.7 9.8 9.9 9.10 9.11"},
    {Package::diffutils, "GNU diffutils", "GNU diffutils\0"sv, ".", "3.7 3.8 3.9 3.10 3.11 3.12"},
    {Package::findutils, "GNU findutils", "GNU findutils\0"sv, ".", "4.8.0 4.9.0 4.10.0"},
    {Package::grep, "GNU grep", "GNU grep\0"sv, ".", "3.6 3.7 3.8 3.9 3.10 3.11 3.12"},
    {Package::sed, "GNU sed", "GNU sed\0"sv, ".", "4.7 4.8 4.9 4.10"},
    {Package::util_linux, "util-linux", "util-linux 2.", ".",
     "2.36 2.36.1 2.37.2 2.37.4 2.38.1 2.39.3 2.40.2 2.40.4 2.41 2.41.1 2.41.2 2.41.3 2.41.5"},
    {Package::hostname, "hostname", "{yp,nis,}domainname=", ".", "3.23 3.24 3.25"},
    {Package::ncurses, "ncurses", "unlike clear/init/reset", "", "6"},
    {Package::mawk, "mawk", "mawk %d.%d%s %s", "20", "20200120 20240123 20250131"},
    {Package::gawk, "GNU Awk", "GNU Awk ", ".",
     "5.1.0 5.1.1 5.2.0 5.2.1 5.2.2 5.3.0 5.3.1 5.3.2 5.4.0 5.4.1"},
};

}  // namespace

std::span<const Maker> makers() { return all_makers; }

const Maker& maker_of(Package packages) {
  return *std::ranges::find_if(
      all_makers, [&](const Maker& maker) { return overlaps(maker.package, packages); });
}

bool is_known(const Release& release) {
  if (release.package == Package::none) return false;
  for (std::string_view rest = maker_of(release.package).versions; !rest.empty();) {
    const std::string_view version = rest.substr(0, rest.find(' '));
    if (version_number(version) == release.version) return true;
    rest.remove_prefix(std::min(rest.size(), version.size() + 1));
  }
  return false;
}

std::string describe(const Release& release) {
  if (release.package == Package::none) return "unknown";
  const Maker& maker = maker_of(release.package);
  if (release.version == 0) return concatenate({maker.title, ", too old"});
  const auto number = static_cast<std::int64_t>(release.version);
  const auto dots = std::ranges::count(maker.oldest(), '.');
  std::string text = concatenate({maker.title, " ", Decimal(number / 1'000'000)});
  if (dots > 0) text += concatenate({".", Decimal(number / 1000 % 1000)});
  if (dots > 1 || number % 1000 != 0) text += concatenate({".", Decimal(number % 1000)});
  return text;
}

}  // namespace spry::utilities
