#include "shell/utilities/system/accounts.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdint>

#include "base/text.hpp"
#include "shell/utilities/support/input.hpp"
#include "shell/utilities/text/lines.hpp"

namespace spry::utilities {
namespace {

constexpr std::size_t largest_table = std::size_t{64} << 10;

std::string_view take_service(std::string_view& line) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t")));
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line.remove_prefix(word.size());
  return word;
}

Reliance reliance_on(std::string_view services) {
  if (take_service(services) != "files") return Reliance::none;
  Reliance reliance = Reliance::numbers;
  for (std::string_view word; !(word = take_service(services)).empty();) {
    // Merging adds members to a group, and systemd refuses a number as a name.
    if (word == "[SUCCESS=merge]" || word == "systemd") continue;
    if (word.find_first_of("[]#") != std::string_view::npos) return Reliance::none;
    reliance = Reliance::first;
  }
  return reliance;
}

std::optional<id_t> parse_id(std::string_view text) {
  std::int64_t number = 0;
  if (!parse_canonical(text, number) || number < 0 || number >= Owner::unchanged)
    return std::nullopt;
  return static_cast<id_t>(number);
}

struct Account {
  std::string_view name;
  id_t id;
};

std::string_view take_field(std::string_view& line) {
  const std::string_view field = line.substr(0, line.find(':'));
  line.remove_prefix(std::min(line.size(), field.size() + 1));
  return field;
}

/// Takes the next entry. At a line that the C library might read otherwise, it takes nothing.
std::optional<Account> take_account(std::string_view& table) {
  while (table.starts_with('#') || table.starts_with('\n')) take_line(table);
  std::string_view rest = table;
  std::string_view line = take_line(rest);
  const auto colons = std::ranges::count(line, ':');
  const std::string_view name = take_field(line);
  take_field(line);
  const std::optional<id_t> id = parse_id(take_field(line));
  const auto is_plain = [](char byte) { return byte > ' ' && byte <= '~'; };
  if (!id || name.empty() || !is_name_byte(name[0]) || !std::ranges::all_of(name, is_plain)) {
    return std::nullopt;
  }
  if (colons != 3 && (colons != 6 || !parse_id(take_field(line)))) return std::nullopt;
  table = rest;
  return Account{name, *id};
}

}  // namespace

std::vector<id_t> own_groups() {
  constexpr int most_groups = 64;
  gid_t others[most_groups];
  const int count = getgroups(most_groups, others);
  if (count < 0 || std::adjacent_find(others, others + count) != others + count) return {};
  std::vector<id_t> groups = {getegid()};
  for (const gid_t group : std::span(others, static_cast<std::size_t>(count))) {
    if (group != groups[0]) groups.push_back(group);
  }
  return groups;
}

Reliance reliance_on_files(std::string_view configuration, std::string_view database) {
  std::optional<Reliance> found;
  while (!configuration.empty()) {
    std::string_view line = take_line(configuration);
    const std::string_view word = take_service(line);
    if (word.substr(0, word.find(':')) != database) continue;
    // Releases of glibc disagree on which of two lines counts.
    if (found || word.substr(database.size()) != ":") return Reliance::none;
    found = reliance_on(line);
  }
  return found.value_or(Reliance::none);
}

Accounts Accounts::users() { return load("passwd", "/etc/passwd"); }
Accounts Accounts::groups() { return load("group", "/etc/group"); }

Accounts Accounts::load(std::string_view database, const char* path) {
  Buffer text;
  // nscd may remember an older file.
  const bool has_rules = access("/var/run/nscd/socket", F_OK) != 0 &&
                         read_small_file("/etc/nsswitch.conf", largest_table, text);
  const Reliance reliance = has_rules ? reliance_on_files(text.view(), database) : Reliance::none;
  if (reliance == Reliance::none || !read_small_file(path, largest_table, text)) return {};
  return {std::move(text), reliance};
}

std::string_view Accounts::name_of(id_t id) const {
  if (id == last_id_) return last_name_;
  std::string_view rest = table_.view();
  while (const std::optional<Account> account = take_account(rest)) {
    if (account->id != id) continue;
    last_id_ = id;
    return last_name_ = account->name;
  }
  return {};
}

std::optional<id_t> Accounts::id_of(std::string_view word) const {
  std::string_view rest = table_.view();
  while (const std::optional<Account> account = take_account(rest)) {
    if (account->name == word) return account->id;
  }
  return rest.empty() && reliance_ == Reliance::numbers ? parse_id(word) : std::nullopt;
}

}  // namespace spry::utilities
