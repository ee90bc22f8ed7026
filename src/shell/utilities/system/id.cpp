#include <unistd.h>

#include <string>
#include <vector>

#include "base/text.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/system/accounts.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption id_options[] = {
    {"group", 'g'}, {"groups", 'G'}, {"name", 'n'}, {"real", 'r'}, {"user", 'u'}};

/// Appends "ID(NAME)". False if the name is unknown.
bool append_account(std::string& text, std::string_view before, const Accounts& accounts, id_t id) {
  const std::string_view name = accounts.name_of(id);
  text += concatenate({before, Decimal(id), "(", name, ")"});
  return !name.empty();
}

Outcome print_whole_identity(Host& host, Arguments arguments) {
  // With a security module, a context follows.
  const bool has_context =
      access("/sys/fs/selinux/enforce", F_OK) == 0 || access("/sys/fs/smackfs/load", F_OK) == 0;
  if (has_context || may_translate_messages(host)) return decline("it depends on the system");
  const Accounts groups = Accounts::groups();
  const std::vector<id_t> ids = own_groups();
  std::string text;
  bool is_known = !ids.empty() && append_account(text, "uid=", Accounts::users(), geteuid()) &&
                  append_account(text, " gid=", groups, getegid());
  for (std::string_view before = " groups="; const id_t id : ids) {
    is_known &= append_account(text, std::exchange(before, ","), groups, id);
  }
  return is_known ? print(host, arguments, text + "\n") : unknown_account;
}

Outcome print_ids(Host& host, Arguments arguments, char wanted, bool by_name) {
  const std::vector<id_t> ids =
      wanted == 'G' ? own_groups() : std::vector<id_t>{wanted == 'u' ? geteuid() : getegid()};
  if (ids.empty()) return unknown_account;
  std::optional<Accounts> accounts;
  if (by_name) accounts = wanted == 'u' ? Accounts::users() : Accounts::groups();
  std::string text;
  for (const id_t id : ids) {
    const Decimal number(id);
    const std::string_view word = accounts ? accounts->name_of(id) : number.view();
    if (word.empty()) return unknown_account;
    text += concatenate({word, " "});
  }
  text.back() = '\n';
  return print(host, arguments, text);
}

}  // namespace

Outcome run_id(Host& host, Arguments arguments) {
  Options options(host, arguments, "gGnru", id_options);
  char wanted = '\0';
  bool by_name = false;
  while (const char option = options.next()) {
    by_name |= option == 'n';
    if (option == 'n' || option == 'r') continue;
    if (option == Options::unknown || wanted != '\0') return unknown_option;
    wanted = option;
  }
  if (!options.operands().empty()) return unsupported_operands;
  if (getuid() != geteuid() || getgid() != getegid()) return decline("the shell is set-id");
  if (wanted != '\0') return print_ids(host, arguments, wanted, by_name);
  return arguments.size() == 1 ? print_whole_identity(host, arguments) : would_fail;
}

Outcome run_whoami(Host& host, Arguments arguments) {
  return arguments.size() == 1 ? print_ids(host, arguments, 'u', true) : unknown_option;
}

}  // namespace spry::utilities
