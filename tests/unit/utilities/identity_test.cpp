#include <gtest/gtest.h>

#include "calibrate/blame.hpp"
#include "shell/utilities/identity/forms.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/identity/releases.hpp"
#include "shell/utilities/identity/trust.hpp"

namespace spry::utilities {
namespace {

TEST(Releases, AreOrderedByNumber) {
  const auto coreutils = [](const char* version) {
    return Release{Package::coreutils, version_number(version)};
  };
  EXPECT_FALSE(coreutils("9.9").has(quirk::wc_names_cause_of_failed_write));
  EXPECT_TRUE(coreutils("9.10").has(quirk::wc_names_cause_of_failed_write));
  EXPECT_TRUE(coreutils("8.32").has(quirk::wc_leaves_sized_input_unread));
  EXPECT_FALSE(coreutils("9.3").has(quirk::wc_leaves_sized_input_unread));
  EXPECT_FALSE(coreutils("3.8").has(quirk::egrep_script_warns));
  EXPECT_TRUE(is_known(coreutils("9.10")));
  EXPECT_FALSE(is_known(coreutils("9.100")));
  EXPECT_EQ(describe(Release{Package::findutils, version_number("4.10.0")}),
            "GNU findutils 4.10.0");
  EXPECT_EQ(describe(Release{Package::mawk, version_number("20200120")}), "mawk 20200120");
}

TEST(Trust, NeedsAGroupWithNoOtherMember) {
  const std::string users = "root:x:0:0::/:\nann:x:1000:1000::/:\n";
  EXPECT_TRUE(is_sole_member(1000, 1000, users, "root:x:0:\nann:x:1000:\n"));
  EXPECT_TRUE(is_sole_member(1000, 1000, users, "ann:x:1000:ann"));
  EXPECT_FALSE(is_sole_member(1000, 1000, users, "ann:x:1000:ann,bob\n"));
  EXPECT_FALSE(is_sole_member(1000, 1000, users, "users:x:1000:\n"));
  EXPECT_FALSE(is_sole_member(1000, 1000, users, "root:x:0:\n"));
  EXPECT_FALSE(is_sole_member(1000, 1000, users + "bob:x:1001:1000::/:\n", "ann:x:1000:\n"));
  EXPECT_FALSE(is_sole_member(0, 1000, users, "ann:x:1000:\n"));
}

TEST(Blame, FallsOnTheFormThatTheDifferencesShare) {
  constexpr Forms plain = form::any_call;
  constexpr Forms long_form = plain | form::long_option;
  const std::vector<Forms> taken = {plain, plain | form::locale, long_form,
                                    long_form | form::locale};
  EXPECT_EQ(calibrate::blame({taken, {{"", taken[2]}, {"", taken[3]}}, {}}), form::long_option);
  EXPECT_EQ(calibrate::blame({taken, {{"", taken[0]}}, {}}), form::any_call);
  EXPECT_EQ(describe(Forms{3} | form::long_option), "-a, -b, long options");
}

}  // namespace
}  // namespace spry::utilities
