// cmp and diff.

#include "calibrate/cases/generated.hpp"
#include "calibrate/cases/text_calls.hpp"

namespace spry::calibrate {
namespace {

Call comparison(Random& random, const char* options, bool equal) {
  const auto content = [&] { return random.text({"a\n", "b"}, 3); };
  const std::string first = content();
  const std::string second = equal ? first : content();
  Call call = {words(options) + words(random.pick({"a b", "a b", "b a", "a a", "- b", "b -"})),
               first,
               {file("a", first), file("b", second)}};
  call.source = random.pick({Source::pipe, Source::file});
  return call;
}

SPRY_CASES(cmp_agrees_with_gnu) {
  compare_generated(check, "cmp", 40, 0.9, [](Random& random) {
    return comparison(random, random.pick({"", "-s"}), true);
  });
  compare_generated(check, "cmp", 80, 0.4, [](Random& random) {
    return comparison(random, random.pick({"", "-s"}), false);
  });
  const std::string lines = numbered_lines(900);
  expect_in_process(check, {{}, "", {file("a", lines + "1"), file("b", lines + "2")}},
                    {"cmp -s a b", "cmp --quiet a /dev/null", "cmp a b", "cmp a none"});
}

SPRY_CASES(diff_agrees_with_gnu_that_files_are_equal) {
  compare_generated(check, "diff", 40, 0.9, [](Random& random) {
    return comparison(random, random.pick({"", "-u", "-u", "-c", "-q", "-bwBi", "-ru", "--text"}),
                      true);
  });
}

/// Few kinds of line make many scripts of one length, and runs of new lines make GNU's diff set
/// common ones aside.
std::string random_source(Random& random, std::size_t kinds, std::size_t most) {
  const std::size_t odds_of_new = random.pick<std::size_t>({1000, 4, 1});
  std::string text;
  for (std::size_t count = random.below(most + 1); count > 0; --count) {
    if (random.one_in(odds_of_new) && !random.one_in(6)) {
      text += random.pick({" ", "_", "$", "a_name_that_is_long_enough_to_be_cut  "}) +
              std::to_string(random.below(9999)) + "\n";
    } else {
      text += Words{"\n", "}\n", "f() \n", " b\n", "\tc\n", "d\r\n"}[random.below(kinds)];
    }
  }
  return text;
}

Tree two_versions(Random& random) {
  const std::size_t kinds = 1 + random.below(6);
  const auto most = random.pick<std::size_t>({2, 5, 12, 40, 40, 300});
  std::string before;
  std::string after;
  for (std::size_t parts = 1 + random.below(4); parts > 0; --parts) {
    const std::string common = random_source(random, kinds, 9);
    const bool is_changed = !random.one_in(4);
    before += common + random_source(random, kinds, is_changed ? most : 0);
    after += common + random_source(random, kinds, is_changed ? most : 0);
  }
  for (std::string* text : {&before, &after}) {
    if (!text->empty() && random.one_in(8)) text->pop_back();
  }
  return {file("a", before), file("b", after)};
}

SPRY_CASES(diff_chooses_the_changes_that_gnu_does) {
  compare_generated(check, "diff", 200, 0.75, [](Random& random) {
    Call call = {words(random.pick({"", "", "", "-u", "-up", "-U0", "-U 1", "-u -U5", "-aU1 -p"})),
                 "", two_versions(random)};
    add_options(random, call.arguments, 6, {"--label=old\t1", "-Lnew", "-N"});
    const bool is_labelled = std::ranges::count(call.arguments, "--label=old\t1") != 0;
    call.arguments = call.arguments + words(is_labelled && random.one_in(2) ? "- b" : "a b");
    call.input = call.files[0].content;
    call.environment = {random.pick({"TZ=UTC", "TZ=EST5", "TZ=Asia/Kolkata", "A=1"})};
    call.compares_input_offset = call.input.size() + call.files[1].content.size() < 2000;
    return call;
  });
  const Call call = {{}, "3\n", {file("a", "1\n"), file("b", std::string("2\0", 2)), file("c d")}};
  expect_in_process(check, call,
                    {"diff -q a b", "diff -a a b", "diff -uN -La -Lb none a", "diff -N a none",
                     "diff a -", "diff -u /dev/null a", "diff --brief -L x a -", "diff none lost"});
  expect_declined(check, call,
                  {"diff a b", "diff -s a a", "diff -uc a a", "diff a .", "diff a", "diff - -",
                   "diff -c a -", "diff -p a -", "diff -u a -", "diff -w a -", "diff -N x y",
                   "diff -La -Lb -Lc a a", "diff -Ux a a"});
  check.compare({words("diff -uN none a"), "", call.files});
  check.compare({words("diff -uN a none"), "", call.files});
  check.expect_declined({{"diff", "-u", "a", "c d"}, "", call.files});
  check.expect_declined({{"diff", "a", "-"}, numbered_lines(5000), call.files});
}

SPRY_CASES(comparisons_give_a_status_for_missing_files_and_discarded_output) {
  for (const std::string name : {"cmp", "diff"}) {
    compare_generated(check, name, 50, 0.2, [&](Random& random) {
      const auto content = [&] { return random.text({"a\n", "A\n", "\n", " "}, 2); };
      const auto path = [&] {
        return random.pick({"a", "b", "a", "b", "none", "none/", "d", "-"});
      };
      Call call = {words(name == "cmp" ? random.pick({"", "", "-s"})
                                       : random.pick({"", "-u", "-q", "-i", "-B", "-qN"})) +
                       Words{path(), path()},
                   content(),
                   {file("a", content()), file("b", content()), directory("d")}};
      call.sink = random.pick({Sink::null, Sink::null, Sink::file});
      call.discards_errors = random.one_in(2);
      return call;
    });
  }
}

}  // namespace
}  // namespace spry::calibrate
