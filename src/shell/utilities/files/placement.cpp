#include "shell/utilities/files/placement.hpp"

#include "shell/utilities/files/names.hpp"

namespace spry::utilities {
namespace {

/// Whether `cp --parents` has no folder to make. The source must be a file, since a folder could
/// hold another source's place.
bool has_its_parents(Surveyor& surveyor, std::string_view source, const std::string& path) {
  return !source.starts_with('/') && surveyor.look(source).is_file() &&
         surveyor.follow(std::string(folder_of(path))).is_directory();
}

}  // namespace

bool Target::take(char option, const Options& options) {
  if (!folder.empty()) return false;
  if (option == 't') folder = options.value();
  is_never_folder |= option == 'T';
  return option == 'T' || (!folder.empty() && !is_never_folder);
}

std::vector<Placement> Target::place(Surveyor& surveyor, Arguments operands) const {
  constexpr std::size_t most_operands = 256;
  if (operands.size() < (folder.empty() ? 2 : 1) || operands.size() > most_operands) return {};
  const std::string_view target = folder.empty() ? operands.back() : folder;
  const Arguments sources = operands.first(operands.size() - (folder.empty() ? 1 : 0));
  const Operand operand = surveyor.look(target);
  const bool follows = operand.is_link() && follows_link && !is_never_folder;
  const Operand reached = follows ? surveyor.follow(target) : operand;
  if (reached.is_doubtful() || target.ends_with("//")) return {};

  std::vector<Placement> placements;
  if (is_never_folder || !reached.is_directory()) {
    if (sources.size() > 1 || !folder.empty() || keeps_parents || target.back() == '/') return {};
    placements.push_back({sources[0], std::string(target), operand});
    return placements;
  }
  for (const std::string_view source : sources) {
    const std::string_view name = last_component(source);
    if (is_dot_or_root(source) && !(takes_dot && name == "." && sources.size() == 1)) return {};
    std::string path = path_in(target, keeps_parents ? source : name);
    if (keeps_parents && !has_its_parents(surveyor, source, path)) return {};
    const Operand old = surveyor.look(path);
    if (old.is_doubtful()) return {};
    for (const Placement& earlier : placements) {
      if (earlier.path == path) return {};
      // Two paths with one last name may lead to one place.
      if (keeps_parents && last_component(earlier.source) == name) return {};
    }
    placements.push_back({source, std::move(path), old});
  }
  return placements;
}

}  // namespace spry::utilities
