#include <gtest/gtest.h>

#include <string>

#include "shell/utilities/system/accounts.hpp"
#include "shell/utilities/system/terminfo.hpp"

namespace spry::utilities {
namespace {

using namespace std::string_literals;

Accounts accounts_of(std::string_view text, Reliance reliance = Reliance::numbers) {
  Buffer table;
  table.append(text);
  return {std::move(table), reliance};
}

TEST(Accounts, FilesMustComeFirstAndEndTheSearch) {
  const auto reliance = [](const char* text) { return reliance_on_files(text, "group"); };
  EXPECT_EQ(reliance("# group: sss\npasswd: sss\ngroup:\tfiles systemd\n"), Reliance::numbers);
  EXPECT_EQ(reliance("group: files [SUCCESS=merge] systemd"), Reliance::numbers);
  EXPECT_EQ(reliance("group: files ldap\n"), Reliance::first);
  for (const char* text : {"", "group: sss files", "group: compat", "group:files", "group:",
                           "group: files [SUCCESS=continue] ldap", "group: files\ngroup: ldap"}) {
    EXPECT_EQ(reliance(text), Reliance::none) << text;
  }
}

TEST(Accounts, TheFirstEntryCountsAndANameBeatsANumber) {
  const Accounts groups = accounts_of("# note\n\nroot:x:0:\nwheel:x:0:a,b\n7:x:8:\n");
  EXPECT_EQ(groups.name_of(0), "root");
  EXPECT_EQ(groups.name_of(7), "");
  EXPECT_EQ(groups.id_of("wheel"), 0U);
  EXPECT_EQ(groups.id_of("7"), 8U);
  EXPECT_EQ(groups.id_of("9"), 9U);
  EXPECT_EQ(groups.id_of("4294967295"), std::nullopt);
  EXPECT_EQ(groups.id_of("staff"), std::nullopt);
  EXPECT_EQ(accounts_of("root:x:0:\n", Reliance::first).id_of("9"), std::nullopt);
}

TEST(Accounts, NothingIsKnownBeyondAnOddLine) {
  for (const char* line : {"+:::", " a:x:1:", "a:x:01:", "a:x:1", "a:x:1:g:::"}) {
    const Accounts users = accounts_of(line + "\nb:x:2:2::/:/bin/sh\n"s);
    EXPECT_EQ(users.name_of(2), "") << line;
    EXPECT_EQ(users.id_of("3"), std::nullopt) << line;
  }
}

TEST(Terminfo, ReadsAnEntryAndRefusesEveryPartOfIt) {
  // The header, a name, a flag, padding, two numbers, two offsets and a text.
  const std::string file = "\x1a\1\2\0\1\0\2\0\2\0\3\0t\0\1\0\x50\0\xff\xff\xff\xff\0\0ab\0"s;
  const Terminfo entry = Terminfo::parse(file).value_or(Terminfo());
  EXPECT_TRUE(entry.flag(0));
  EXPECT_FALSE(entry.flag(1));
  EXPECT_EQ(entry.number(0), 80);
  EXPECT_EQ(entry.number(1), -1);
  EXPECT_EQ(entry.number(2), -1);
  EXPECT_EQ(entry.text(0), std::nullopt);
  EXPECT_EQ(entry.text(1), "ab");
  for (std::size_t size = 0; size < file.size(); ++size) {
    EXPECT_FALSE(Terminfo::parse(std::string_view(file).substr(0, size))) << size;
  }
}

TEST(Terminfo, ExpandsConditionsAndRefusesTheRest) {
  constexpr const char* nested = "%?%p1%{1}%>%t%?%p1%{2}%=%ta%eb%;%e%p1%{5}%+%d%;.";
  EXPECT_EQ(expand_capability(nested, 1), "6.");
  EXPECT_EQ(expand_capability(nested, 2), "a.");
  EXPECT_EQ(expand_capability(nested, 3), "b.");
  for (const char* text : {"%d", "%p1%c", "%p1%+", "%p1%p2", "%p1%", "%p1%{x}", "%p1%tx"}) {
    EXPECT_EQ(expand_capability(text, 0), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace spry::utilities
