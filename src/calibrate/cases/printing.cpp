// The utilities that only read and print.

#include "calibrate/cases/generated.hpp"

namespace spry::calibrate {
namespace {

Words some(Random& random, std::size_t fewest, std::size_t most,
           const std::function<std::string()>& make) {
  Words result(fewest + random.below(most - fewest + 1));
  for (std::string& word : result) word = make();
  return result;
}

SPRY_CASES(names_agree_with_gnu) {
  for (const char* name : {"basename", "dirname"}) {
    compare_generated(check, name, 60, 0.9, [](Random& random) {
      const auto path = [&] { return random.text({"/", "/", "a", ".c", ".", "é", " "}, 5); };
      return Call{words(random.pick({"", "", "--"})) + some(random, 1, 2, path), "left alone"};
    });
  }
  expect_in_process(
      check, {}, {"basename -a a/b c/", "basename -s .c a.c .c", "basename a -x", "basename / /"});
  expect_declined(check, {}, {"basename", "basename a b c", "dirname a -z", "dirname --version"});
}

SPRY_CASES(cat_agrees_with_gnu) {
  compare_generated(check, "cat", 80, 0.9, [](Random& random) {
    Call call = {words(random.pick({"", "", "-", "a", "b a", "a - to_a", "-u d/x", "/dev/null b",
                                    "-- b", "none", "a *.c - none/x"})),
                 random.text({"line\n", "\xff", "x"}, 4) + std::string(random.below(2), '\0'),
                 tidy_tree(random)};
    call.source = random.pick({Source::pipe, Source::file});
    return call;
  });
  compare_generated(check, "cat", 50, 0.05, [](Random& random) {
    return Call{some(random, 1, 2, [&] { return wild_path(random); }), "input", wild_tree(random)};
  });
}

SPRY_CASES(cat_declines_what_it_cannot_hold_or_would_chase) {
  Call call = {
      {}, std::string(200000, 'x'), {file("f", "text"), file("big", std::string(300000, 'x'))}};
  expect_declined(check, call, {"cat", "cat big big", "cat -n f"});
  for (const Sink sink : {Sink::appended_to_f, Sink::closed}) {
    call.sink = sink;
    expect_declined(check, call, {"cat f"});
  }
}

SPRY_CASES(uname_agrees_with_gnu) {
  compare_generated(check, "uname", 30, 0.9, [](Random& random) {
    return Call{some(random, 0, 3, [&] {
      return random.pick({"-s", "-n", "-r", "-v", "-m", "-o", "-ms"});
    })};
  });
  compare_generated(check, "uname", 15, 0, [](Random& random) {
    return Call{words(random.pick({"-a", "-p", "-i", "-ap", "-pm", "-X", "x"}))};
  });
}

SPRY_CASES(arch_agrees_with_gnu) {
  compare_generated(check, "arch", 20, 1, [](Random&) { return Call{}; });
  expect_declined(check, {}, {"arch -k"});
}

SPRY_CASES(links_are_read_and_resolved_as_by_gnu) {
  const std::pair<const char*, Words> forms[] = {
      {"readlink", {"--", "-f", "-e", "-m", "-qn", "-nf", "--canonicalize"}},
      {"realpath", {"--", "-e", "-m", "-qe"}}};
  for (const auto& form : forms) {
    const auto option = [&](Random& random) {
      return form.second[random.below(form.second.size())];
    };
    compare_generated(check, form.first, 30, 0.9, [&](Random& random) {
      const char* path = random.pick({"a", "to_a", "to_d", "to_d/x", "d/e/../x", ".", "d/", "//bin",
                                      "none", "to_d/none", "to_d/none/x/"});
      return Call{{option(random), path}, "", tidy_tree(random)};
    });
    compare_generated(check, form.first, 60, 0.05, [&](Random& random) {
      return Call{{option(random), wild_path(random)}, "", wild_tree(random)};
    });
  }
  expect_in_process(check, {{}, "", {file("a"), symbolic_link("to_a", "a")}},
                    {"readlink to_a a to_a", "readlink -f a none/x to_a", "realpath to_a ."});
  for (const char* path : {"a", "none", "to_a"}) {
    check.compare(
        {{"readlink", path}, "", {file("a"), symbolic_link("to_a", "a")}, {"POSIXLY_CORRECT=1"}});
  }
  expect_declined(check, {},
                  {"readlink /proc/self", "readlink /dev/stdin", "readlink /proc/self/exe",
                   "readlink -f /dev/stdout", "realpath /proc/self/cwd", "readlink -n a b"});
}

SPRY_CASES(seq_agrees_with_gnu) {
  compare_generated(check, "seq", 60, 0.9, [](Random& random) {
    return Call{some(random, 1, 3, [&] {
      return random.pick({"1", "2", "-1", "-7", "10", "300"});
    })};
  });
  expect_in_process(check, {},
                    {"seq 0", "seq 0 0", "seq 1 -1 -1", "seq 999999999999998 999999999999999"});
  expect_declined(
      check, {},
      {"seq", "seq 1 0 2", "seq -w 10", "seq 01 3", "seq 1.5", "seq -0 1", "seq 100000"});
}

SPRY_CASES(echo_agrees_with_gnu) {
  compare_generated(check, "echo", 60, 0.9, [](Random& random) {
    return Call{some(random, 0, 4, [&] {
      return random.pick({"-n", "-E", "-ne", "-", "--", "", "a b", "é", "-nx"});
    })};
  });
  expect_in_process(
      check, {}, {"echo a\\nb", "echo -eE a\\nb", "echo --help me", "true", "false", "true -x y"});
  expect_declined(check, {}, {"echo -e a\\n", "echo --version", "true --help", "false --version"});
  expect_declined(check, {{}, "", {}, {"POSIXLY_CORRECT="}}, {"echo -E a"});
}

SPRY_CASES(true_and_false_agree_with_gnu) {
  for (const char* name : {"true", "false"}) {
    compare_generated(check, name, 8, 1, [](Random& random) {
      return Call{words(random.pick({"", "a", "-x", "--help me"}))};
    });
  }
}

SPRY_CASES(printf_agrees_with_gnu) {
  compare_generated(check, "printf", 50, 0.9, [](Random& random) {
    const Words format = {random.text({"%s", "%%", "\\n", "\\t", "\\\\", "\\\"", "x", "é"}, 4) +
                          "%s"};
    return Call{format + some(random, 0, 4, [&] { return random.pick({"", "-a", "\\n", "%s"}); })};
  });
  expect_declined(check, {},
                  {"printf", "printf %d 1", "printf a b", "printf \\c", "printf %", "printf -- a"});
}

SPRY_CASES(ls_agrees_with_gnu) {
  compare_generated(check, "ls", 50, 0.9, [](Random& random) {
    Call call = {words(random.pick({"", "-1qA d", "-A", "empty", "-Lt a b to_a d/x", "-t b a",
                                    "-d d to_d .", "b a d/x"})),
                 "", tidy_tree(random)};
    call.environment = {
        random.pick({"COLUMNS=3", "TABSIZE=4", "TIME_STYLE=x", "LS_COLORS=x", "BLOCK_SIZE=x"})};
    return call;
  });
  compare_generated(check, "ls", 8, 0, [](Random& random) {
    return Call{{}, "", tidy_tree(random), {random.pick({"COLUMNS=x", "TABSIZE=x", "COLUMNS=09"})}};
  });
  compare_generated(check, "ls", 100, 0.1, [](Random& random) {
    return Call{words(random.pick({"", "-A", "-1qA", "-d", "-dL", "-Lt", "-dt", "-t"})) +
                    some(random, 0, 2, [&] { return wild_path(random); }),
                "", wild_tree(random)};
  });
}

SPRY_CASES(ls_lists_at_length_and_in_sections_as_gnu_does) {
  compare_generated(check, "ls", 60, 0.5, [](Random& random) {
    Call call = {
        words(random.pick({"-l", "-n", "-ln", "-nt", "-nr", "-dLn", "-a", "-tr", "-nA", "-1"})) +
            words(random.pick({"", "d", "a to_a", "b d empty", "to_d", "none", "d none", "to_d/"})),
        "", tidy_tree(random)};
    call.environment = {random.pick({"A=", "TZ=UTC0", "TZ=XYZ-9"})};
    return call;
  });
  compare_generated(check, "ls", 100, 0.1, [](Random& random) {
    Call call = {words(random.pick({"-l", "-n", "-nd", "-nq", "-nL", "-nrt", "-a"})) +
                     some(random, 0, 3, [&] { return wild_path(random); }),
                 "", wild_tree(random)};
    call.environment = {
        random.pick({"A=", "A=", "A=", "TIME_STYLE=iso", "BLOCK_SIZE=1", "POSIXLY_CORRECT="})};
    return call;
  });
  expect_in_process(
      check, {{}, "", {directory("d"), file("d/.x")}},
      {"ls -na d", "ls -L /dev/null", "ls -nd /dev/null d /usr/bin/ls", "ls -n /usr/bin/ls"});
}

SPRY_CASES(stat_agrees_with_gnu) {
  compare_generated(check, "stat", 80, 0.3, [](Random& random) {
    const std::string format =
        random.text({"%a", "%A", "%b", "%B", "%d", "%D", "%f", "%F", "%g", "%G",
                     "%h", "%n", "%s", "%u", "%U", "%Y", "%y", "%%", " ",  "\\n"},
                    5) +
        random.pick({"%a", "%s", "%Y", "%s", "%"});
    const bool is_wild = random.one_in(2);
    Call call = {
        words(random.pick({"-c", "-Lc", "--format", "--printf"})) + Words{format} +
            some(random, 1, 2,
                 [&] {
                   return is_wild ? wild_path(random) : random.pick({"a", "b", "d", "to_a"});
                 }),
        "", is_wild ? wild_tree(random) : tidy_tree(random)};
    call.discards_errors = random.one_in(2);
    return call;
  });
  expect_in_process(check, {{}, "", {file("a")}},
                    {"stat -c %i:%z:%Z /usr/bin/stat", "stat -c %x:%X a"});
  expect_declined(
      check, {}, {"stat .", "stat -c %N .", "stat -c %5s .", "stat -f -c %n .", "stat -c %s none"});
}

SPRY_CASES(ls_shows_an_inode_number) {
  expect_in_process(check, {}, {"ls -di ..", "ls -i /usr/bin/ls"});
}

SPRY_CASES(ls_declines_where_locale_or_terminal_matter) {
  Call call = {{}, "", {file("a"), file("B")}, {"LANG=en_US.UTF-8"}};
  expect_declined(check, call, {"ls", "ls a B", "ls -l"});
  expect_in_process(check, call, {"ls a", "ls -t a B"});
  call.sink = Sink::terminal;
  expect_declined(check, call, {"ls a"});
}

}  // namespace
}  // namespace spry::calibrate
