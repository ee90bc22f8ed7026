#include "shell/utilities/text/grep/targets.hpp"

#include <fcntl.h>

#include <algorithm>

#include "base/text.hpp"
#include "shell/utilities/files/listing.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/support/missing.hpp"

namespace spry::utilities::grep {
namespace {

// All that is read of a larger tree is read in vain.
constexpr std::size_t most_entries = 100;

}  // namespace

const char* Targets::find() {
  for (const NameRule& rule : request_.name_rules) {
    const bool is_simple = std::ranges::all_of(rule.pattern, [](char byte) {
      return is_name_byte(byte) || std::string_view("*+,-.~").find(byte) != std::string_view::npos;
    });
    if (!is_simple) return "unusual pattern for names";
    globs_.push_back(pattern::Glob::compile(arena_, rule.pattern, false));
  }
  if (request_.operands.empty()) return request_.recurses ? enter("") : add_operand("-");
  for (const std::string_view operand : request_.operands) {
    if (const char* reason = add_operand(operand)) return reason;
  }
  return nullptr;
}

const char* Targets::add_operand(std::string_view operand) {
  const bool is_folder =
      request_.recurses && operand != "-" && Surveyor(host_).follow(operand).is_directory();
  if (!is_folder) {
    if (operand != "-" && !globs_.empty()) return "a rule for the names of operands";
    paths_.push_back(operand);
    return nullptr;
  }
  // The real one tries its rules on the whole, and on what follows each slash.
  for (std::size_t at = 0; at < operand.size(); ++at) {
    const bool starts_name = at == 0 || operand[at - 1] == '/';
    if (starts_name && !is_wanted(operand.substr(at), true)) return "an excluded operand";
  }
  if (operand.ends_with("//")) return doubtful_operand.declined;
  return enter(concatenate({operand, operand.ends_with('/') ? "" : "/"}));
}

const char* Targets::enter(const std::string& prefix) {
  has_entered_folder_ = true;
  struct stat status;
  const File folder = open_path(host_.directory(), prefix.empty() ? "." : prefix.c_str(),
                                O_RDONLY | O_DIRECTORY, status);
  if (!folder) return doubtful_operand.declined;
  Listing listing(folder);
  while (listing.next()) {
    if (++entries_ > most_entries) return "large tree";
    const mode_t type = listing.type();
    if (S_ISLNK(type) && !request_.follows_links) continue;
    if (!S_ISREG(type) && !S_ISDIR(type)) return doubtful_operand.declined;
    if (!is_wanted(listing.name(), S_ISDIR(type))) continue;
    if (S_ISDIR(type)) {
      if (const char* reason = enter(concatenate({prefix, listing.name(), "/"}))) return reason;
      continue;
    }
    paths_.push_back(arena_.copy(concatenate({prefix, listing.name()})));
    if (paths_.back() == "-") return doubtful_operand.declined;
  }
  return listing.error() == 0 ? nullptr : doubtful_operand.declined;
}

/// The last rule that matches decides. If none does, the opposite of the first.
bool Targets::is_wanted(std::string_view name, bool is_folder) const {
  std::optional<bool> verdict;
  for (std::size_t i = 0; i < globs_.size(); ++i) {
    const NameRule& rule = request_.name_rules[i];
    if (rule.is_for_folders != is_folder) continue;
    verdict = globs_[i]->matches(name) ? rule.includes : verdict.value_or(!rule.includes);
  }
  return verdict.value_or(true);
}

bool Targets::set_aside_missing() {
  const bool is_silent = request_.hides_messages || goes_to_null(host_, 2);
  std::erase_if(paths_, [&](std::string_view path) {
    const bool is_missing = path != "-" && is_surely_missing(host_.directory(), path) &&
                            (is_silent || can_complain_of(host_, path));
    if (is_missing) missing_.push_back(path);
    return is_missing;
  });
  // Otherwise messages and lines would have to take turns.
  return !missing_.empty() && (is_silent || paths_.empty());
}

}  // namespace spry::utilities::grep
