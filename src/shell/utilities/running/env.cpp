#include <sys/wait.h>

#include <algorithm>

#include "shell/utilities/list.hpp"
#include "shell/utilities/support/launcher.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption env_options[] = {{"ignore-environment", 'i'}, {"unset", 'u'}, {"null", '0'}};

bool is_entry_for(std::string_view entry, std::string_view name) {
  return entry.starts_with(name) && entry.substr(name.size()).starts_with('=');
}

/// A variable that is there already keeps its place.
void put_entry(Strings& entries, std::string_view entry) {
  const std::string_view name = entry.substr(0, entry.find('='));
  const auto old = std::ranges::find_if(
      entries, [&](const std::string& each) { return is_entry_for(each, name); });
  (old != entries.end() ? *old : entries.emplace_back()) = entry;
}

Outcome print_entries(Host& host, Arguments arguments, const Strings& entries, char ending) {
  constexpr int failure = 125;
  Buffer text;
  for (const std::string& entry : entries) {
    text.append(entry);
    text.push_back(ending);
  }
  // Newer releases quote for a terminal.
  if (is_terminal(host, 1) || host.environment("QUOTING_STYLE") != nullptr) {
    return decline("the output may be quoted");
  }
  return print(host, arguments, text.view(), 0, failure);
}

}  // namespace

Outcome run_env(Host& host, Arguments arguments) {
  Options options(host, arguments, "+iu:0", env_options);
  Strings entries = environment_of(host);
  char ending = '\n';
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    if (option == '0') ending = '\0';
    if (option == 'i') entries.clear();
    if (option != 'u') continue;
    const std::string_view name = options.value();
    if (name.empty() || name.find('=') != std::string_view::npos) return would_fail;
    std::erase_if(entries, [&](const std::string& each) { return is_entry_for(each, name); });
  }
  Arguments rest = options.operands();
  if (!rest.empty() && rest[0] == "-") {
    entries.clear();
    rest = rest.subspan(1);
  }
  for (; !rest.empty() && rest[0].find('=') != std::string_view::npos; rest = rest.subspan(1)) {
    if (rest[0].starts_with('=')) return would_fail;
    put_entry(entries, rest[0]);
  }
  if (rest.empty()) return print_entries(host, arguments, entries, ending);
  if (ending == '\0') return would_fail;
  Launcher launcher(host, arguments[0], std::move(entries), {.replaces = true});
  if (const char* reason = launcher.prepare(rest[0])) return decline(reason);
  return {host.commit([&] {
    const int wait_status = launcher.run(rest);
    return WEXITSTATUS(wait_status);
  })};
}

}  // namespace spry::utilities
