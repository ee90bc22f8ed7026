#include "calibrate/cases/generated.hpp"
#include "calibrate/cases/text_calls.hpp"
#include "calibrate/harness/scratch_tree.hpp"

namespace spry::calibrate {
namespace {

std::string any_bytes(Random& random) {
  return random_lines(random,
                      {"a", "a", "b", "z", "A", " ", " ", "\t", ":", "-", "1", "[", "\xC3\xA9"});
}

void add_grep_arguments(Random& random, Words& words) {
  const bool extended = random.one_in(3);
  if (extended || random.one_in(8)) words.emplace_back(extended ? "-E" : "-F");
  add_options(random, words, 8, {"-c", "-h", "-H", "-i", "-l", "-n", "-q", "-s"});
  const auto pattern = [&] { return random_patterns(random, extended).pattern(); };
  if (random.one_in(6)) {
    words.insert(words.end(), {"-o", pattern()});
    return;
  }
  add_options(random, words, 4, {"-v"});
  if (random.one_in(6)) {
    words.insert(words.end(), {random.pick({"-w", "-x"}), pattern() + random.pick({"a", "."})});
  } else if (random.one_in(5)) {
    words.insert(words.end(), {"-e", pattern(), "-e", random.pick({"ab", "c\n/", "A"})});
  } else {
    words.push_back(pattern());
  }
}

SPRY_CASES(grep_agrees_on_generated_calls) { Trial{"grep", 300, add_grep_arguments}.run(check); }

SPRY_CASES(grep_agrees_on_context_and_limits) {
  const auto add_arguments = [](Random& random, Words& words) {
    add_options(random, words, 3,
                {random.pick({"-A0", "-A1", "-A2"}), random.pick({"-B0", "-B2"})});
    add_options(random, words, 5, {"-C1", random.pick({"-m1", "-m2"}), "-n", "-v", "--label=in"});
    add_options(random, words, 10, {"-c", "-l", "-L", "-H", "-Z", "-G", "--color=auto"});
    words.emplace_back(random.pick({"c", "A", "^a", "b$"}));
  };
  Trial{.name = "grep", .calls = 120, .add_arguments = add_arguments, .share = 0.8}.run(check);
  const Call call = {
      {}, std::string("a\0b\0c\0d\0ab", 10), {file("p", "^b\nc"), file("f", "b\nab\n")}};
  expect_in_process(
      check, call,
      {"grep -z a", "grep -zn -A1 ^a", "grep -zo b$", "grep -zc -f p", "grep -f p -e x f"});
  expect_declined(
      check, call,
      {"grep -z a f", "grep -m0 a f", "grep -Ax a f", "grep -f - f", "grep -f /dev/null f",
       "grep --color=always a f", "grep -o -A1 a f", "grep -G -E a f"});
}

SPRY_CASES(grep_agrees_on_trees_and_missing_files) {
  compare_generated(check, "grep", 80, 0.5, [](Random& random) {
    Call call = {words(random.pick({"-r", "-r", "-r", "-R", ""})), "one\n",
                 random.one_in(5) ? wild_tree(random) : tidy_tree(random)};
    call.files[0].content = "one\n";
    call.files[1].content = "two\n";
    call.files.insert(call.files.end(), {file("d/e/y.c", "none\n"), file("d/.c", "n\n")});
    add_options(random, call.arguments, 6, {"-s", "-h", random.pick({"-l", "-L", "-c", "-q"})});
    add_options(random, call.arguments, 8,
                {"--exclude=x", "--include=*.c", "--exclude=y*", "--exclude-dir=e"});
    call.arguments = call.arguments + words("n") +
                     words(random.pick({"", ".", "d", "d/", "to_d", "a", "d a", "empty", "d/e",
                                        "./d -", "none", "none a", "a none/x"}));
    call.discards_errors = random.one_in(4);
    return call;
  });
  Call call = {{"grep", "-r", "a"}};
  for (int i = 0; i < 120; ++i) call.files.push_back(file(std::to_string(i)));
  check.expect_declined(call);
}

SPRY_CASES(filters_report_a_missing_operand) {
  for (const char* name : {"none", "no such/file"}) {
    for (const char* command : {"cut -f1", "grep a", "head", "md5sum", "sed p", "sed -i p", "sort",
                                "tail -n1", "uniq", "wc -l"}) {
      check.expect_taken({words(command) + Words{name}});
    }
  }
}

SPRY_CASES(filters_agree_where_some_releases_have_faults) {
  check.compare({{"grep", "-E", "-e", "(x)\\1", "-e", "(a)\\1"}, "a\naa\n"});
  check.compare({{"grep", "-E", "-e", "^x", "-e", "^(.?)b\\1$"}, "ab\naba\n"});
  for (const char* text : {"a\xED\x90\x80z\n", "a\xF4\x88\x80\x80z\n"}) {
    check.compare({{"grep", "a.*z"}, text, {}, {"LANG=C.UTF-8"}});
    check.compare({{"sed", "s/a.*z/-/"}, text, {}, {"LANG=C.UTF-8"}});
  }
  check.compare({{"grep", "a\\-"}, "a-\n"});
  check.expect_taken({.arguments = {"grep", "a\\-"}, .input = "a-\n", .discards_errors = true});
  check.compare({{"tail", "-n", "5000", "f"}, "", {file("f", numbered_lines(9000))}});
  check.compare({{"expr", "a", ":", "\\(b\\)\\{0,1\\}"}});
}

SPRY_CASES(grep_takes_the_forms_of_build_scripts) {
  expect_taken(
      check,
      {
          {{"grep", "-v", "^ *+"}, " + trace\nerror\n"},
          {{"grep", "-c", "^"}, "a\n\nb"},
          {{"grep", "-E", R"(^\s*((function test[A-Za-z0-9_-]*)|(test[A-Za-z0-9_-]* *\(\))))"},
           "testOne() {\nother() {\n",
           {},
           {"LANG=en_US.UTF-8"}},
          {{"grep", "-e", "GREP$", "-e", "-(cannot match)-"}, "0123GREP\n"},
          {{"grep", "^c.*s$"}, "caf\xC3\xA9s\n", {}, {"LANG=en_US.UTF-8"}},
          {{"grep", "caf."}, "caf\xE9\n"},
          {{"grep", "-q", "^1$"}, numbered_lines(5000)},
      });
}

SPRY_CASES(grep_scripts_run_only_if_they_would_find_a_known_grep) {
  Call call = {{}, "a|b\nb\n", {directory("bin"), file("bin/grep", "", 0755)}};
  call.environment = {"PATH=/none:" + search_path()};
  expect_in_process(check, call, {"egrep a|b", "egrep -c b+", "fgrep a|b", "fgrep -v |"});
  call.environment = {"PATH=bin:" + search_path()};
  expect_declined(check, call, {"egrep a", "fgrep a"});
}

SPRY_CASES(grep_declines_errors_and_what_it_cannot_be_sure_of) {
  expect_declined(check, {
                             {{"grep"}},
                             {{"grep", "--version"}},
                             {{"grep", "\\("}, "a\n"},

                             {{"grep", "-E", "-F", "a"}, "a\n"},
                             {{"grep", "a", "-", "missing"}},
                             {{"grep", "a"}, std::string("a\0\n", 3)},
                             {{"grep", "a"}, "a\xFF\n", {}, {"LANG=C.UTF-8"}},
                             {{"grep", "-i", "i"}, "I\n", {}, {"LANG=tr_TR.UTF-8"}},
                             {{"grep", "-q", "1"}, numbered_lines(30000)},
                             {{"grep", "x"}, std::string(200000, '\n')},
                         });
}

void add_expression(Random& random, Words& words, int depth) {
  const auto number = [&] { return random.pick({"0", "1", "2", "7", "-3", "010", "-0", "99999"}); };
  const auto text = [&] { return random.text({"a", "a", "b", "c", " ", "0"}, 6); };
  const auto add = [&](const Words& more) { words.insert(words.end(), more.begin(), more.end()); };
  const auto comparison = [&] { return random.pick({"<", "<=", "=", "==", "!=", ">=", ">"}); };
  switch (random.below(depth < 2 ? 9 : 7)) {
    case 0:
      return add({number(), random.pick({"+", "-", "*"}), number(),
                  random.pick({"+", "*", "/", "%"}), "-2"});
    case 1: return add({number(), comparison(), number()});
    case 2: return add({text(), random.one_in(3) ? comparison() : "=", text()});
    case 3: return add(random.pick<Words>({{text()}, {"+", "length"}, {"length", text()}}));
    case 4:
      return add(random.pick<Words>({{"index", text(), text()},
                                     {"substr", text(), number(), number()},
                                     {"match", text(), "a*"}}));
    case 5:
    case 6: return add({text(), ":", random_patterns(random, false).pattern()});
    case 7:
      add({"("});
      add_expression(random, words, depth + 1);
      return add({")"});
    default:
      add_expression(random, words, depth + 1);
      add({random.pick({"|", "&"})});
      add_expression(random, words, depth + 1);
  }
}

SPRY_CASES(expr_agrees_on_generated_calls) {
  const auto add_arguments = [](Random& random, Words& words) { add_expression(random, words, 0); };
  Trial{.name = "expr", .calls = 250, .add_arguments = add_arguments, .most_operands = 0}.run(
      check);
}

SPRY_CASES(expr_takes_the_forms_of_build_scripts) {
  expect_taken(check, {
                          {{"expr", "X/a/b", ":", R"(X\(.*[^/]\)//*[^/][^/]*/*$)", "|", "X/a", ":",
                            R"(X\(//\)$)", "|", "."}},
                          {{"expr", "00001", ":", R"(.*\(...\))"}},
                          {{"expr", "x--with-a=b", ":", R"(x-*with-\([^=]*\))"}},
                          {{"expr", "--", "-1", "+", "1"}},
                          {{"expr", "-9223372036854775807", "-", "1"}},
                      });
}

SPRY_CASES(expr_declines_errors_and_big_numbers) {
  expect_declined(check, {
                             {{"expr"}},
                             {{"expr", "--version"}},
                             {{"expr", "1", "+"}},
                             {{"expr", "(", "1"}},
                             {{"expr", "1", "2"}},
                             {{"expr", "+1", "+", "1"}},
                             {{"expr", "1", "/", "0"}},
                             {{"expr", "9223372036854775807", "+", "1"}},
                             {{"expr", "-9223372036854775808", "/", "-1"}},
                             {{"expr", "a", "<", "B"}, "", {}, {"LANG=en_US.UTF-8"}},
                             {{"expr", "length", "\xC3\xA9"}, "", {}, {"LANG=C.UTF-8"}},
                         });
}

void add_tr_arguments(Random& random, Words& words) {
  const auto set = [&] {
    return random.pick({"a", "b", "_"}) +
           random.text({"a", "z", "a-z", "A-Z", "[a-c]", " ", "\\n", "\\t", "\\\\", "\\-", "\\0",
                        "\\141", "\\303", "]", ":", "\\q"},
                       3) +
           random.pick({"", "", "", "-", "["});
  };
  const auto set_with_class = [&] {
    return random.pick({"", "", "[:space:]", "[:alpha:]", "[:punct:][:digit:]"}) + set();
  };
  const Words forms = random.pick<Words>({
      {set_with_class(), set()},
      {set(), set()},
      {"-s", set(), set()},
      {"-c", set(), set()},
      {"-cs", set_with_class(), random.pick({"_", "[\\n*]"})},
      {"a-z", random.pick({"[x*]", "A[x*]Z"})},
      {random.pick({"-d", "-s", "-cd", "-Cs"}), set_with_class()},
      {"-ds", set(), set_with_class()},
      {"[:lower:]", "[:upper:]"},
      {"-s", "[:upper:]", "[:lower:]"},
  });
  words.insert(words.end(), forms.begin(), forms.end());
}

SPRY_CASES(tr_agrees_on_generated_calls) {
  Trial{"tr", 150, add_tr_arguments, any_bytes, 0}.run(check);
}

void add_sort_arguments(Random& random, Words& words) {
  add_options(random, words, 5, {"-b", "-c", "-f", "-n", "-r", "-s", "-u", "-t."});
  for (std::size_t keys = random.below(3); keys > 0; --keys)
    words.push_back("-k" +
                    std::string(random.pick({"1", "2", "2b", "1,1", "2,2", "2n,3", "3,3", "1.2,1",
                                             "2.2b,2.3", "1,2.1b", "2,1", "1.3,2.0"})) +
                    random.pick({"", "", "n", "r", "nr", "f"}));
}

SPRY_CASES(sort_agrees_on_generated_calls) {
  const auto numbers = [](Random& random) {
    return random_lines(random, {"0", "1", "2", "10", ".", ".", "-", " ", "\t", "a", "B", "_"});
  };
  Trial{"sort", 200, add_sort_arguments, numbers, 2, "LANG=POSIX"}.run(check);
}

SPRY_CASES(sort_and_comm_collate_as_the_locale_does) {
  if (!check.wants("sort") && !check.wants("comm")) return;
  // They decline where the locale cannot be made, or the program has a C library of its own.
  const Words english = {"LANG=en_US.UTF-8", "LOCPATH=" + folder_with_english_locale()};
  Random random = check.random(2);
  const auto text = [&] {
    const std::string any(1, static_cast<char>(' ' + random.below(95)));
    return random_lines(random,
                        {"a", "A", "b", "B", "1", "10", ".", "-", "_", " ", "\t", any.c_str()});
  };
  for (int i = check.scaled(60); i > 0; --i) {
    Call call = {{"sort"}, text() + text(), {}, english};
    if (random.one_in(2)) add_sort_arguments(random, call.arguments);
    check.compare(call);
  }
  check.compare({words("comm - f"), "a\nA\nb c\n", {file("f", "_z\nA\nB\n")}, english});
  check.expect_declined({words("comm - f"), "B\na\n", {file("f")}, english});
  check.expect_declined({words("sort -n"), "1,000\n2\n", {}, english});
  check.expect_declined({{"sort"}, "B\na\n", {}, english + Words{"LC_TIME=xx_XX.UTF-8"}});
}

SPRY_CASES(sort_agrees_on_versions) {
  const auto add_arguments = [](Random& random, Words& words) {
    words.emplace_back(random.pick({"-V", "-rV", "-uV", "-sV", "-k1.2V"}));
  };
  const auto versions = [](Random& random) {
    return random_lines(random, {"0", "1", "2", "10", ".", ".", ".a", "-", "~", "a", "B"});
  };
  // Older releases are declined.
  Trial{"sort", 50, add_arguments, versions, 0, "LANG=POSIX", 0}.run(check);
}

SPRY_CASES(sort_takes_nul_and_an_output_file) {
  Call call = {{}, std::string("b\nx\0a z\0\0c", 10), {file("f", "2\n1\n", 0600)}};
  expect_in_process(check, call,
                    {"sort -z", "sort -zk2", "sort -z -o new", "sort -o f f", "sort -o - f"});
  if (!enter_private_mounts()) return;
  call.input = numbered_lines(3000);
  call.disk_size = 8192;
  call.arguments = words("sort -o new");
  check.compare(call);
}

void add_count(Random& random, Words& words) {
  const std::string count = std::to_string(1 + random.below(9));
  const Words form = random.pick<Words>({{},
                                         {"-" + count},
                                         {"-n", count},
                                         {"-n+" + count},
                                         {"-c", count},
                                         {"--lines=" + count},
                                         {"-c+2"}});
  words.insert(words.end(), form.begin(), form.end());
}

SPRY_CASES(head_agrees_on_generated_calls) {
  Trial{"head", 60, add_count, any_bytes, 1}.run(check);
}
SPRY_CASES(tail_agrees_on_generated_calls) {
  Trial{"tail", 61, add_count, any_bytes, 1}.run(check);
}

SPRY_CASES(head_and_tail_count_from_the_end) {
  for (const char* text : {"", "a\nb\nc\n", "a\nb\nc"}) {
    expect_in_process(check, {{}, text, {file("f", text)}},
                      {"head -n -1", "head -n-2 f", "head -n -9", "head -c -2", "tail -n -2"});
  }
}

SPRY_CASES(head_leaves_unread_what_the_real_one_does) {
  const std::string lines = numbered_lines(9000);
  for (const Source source : {Source::pipe, Source::file}) {
    for (const char* option : {"-1", "-n0", "-n2000", "-c9000"})
      expect_taken(check, {{.arguments = {"head", option}, .input = lines, .source = source}});
    expect_taken(check, {{.arguments = {"tail", "-2"}, .input = lines, .source = source}});
  }
}

SPRY_CASES(wc_agrees_on_generated_calls) {
  const auto add_arguments = [](Random& random, Words& words) {
    add_options(random, words, 3, {"-c", "-l", "-m", "-w"});
  };
  Trial{"wc", 80, add_arguments}.run(check);
}

SPRY_CASES(wc_counts_across_blocks) {
  for (const char* start : {"", " ", "ab "}) {
    expect_taken(check, {{{"wc"}, start + numbered_lines(300) + "\t~ !\r"}});
  }
  expect_declined(check, {{{"wc", "-w"}, "\x7F" + numbered_lines(300)}});
}

SPRY_CASES(cut_agrees_on_generated_calls) {
  const auto add_arguments = [](Random& random, Words& words) {
    const std::string unit = random.pick({"-b", "-c", "-f", "-f"});
    words.push_back(unit + random.pick({"1", "2", "2-", "-2", "1,3", "4,1-2", "2-3,3-", "5,1,3",
                                        "3,1,2", "1,4-5,2-4"}));
    if (unit == "-f") add_options(random, words, 2, {"-s", "-d:"});
  };
  const auto fields = [](Random& random) { return random_lines(random, {"a", "bc", ":", "\t"}); };
  Trial{"cut", 81, add_arguments, fields}.run(check);
}

SPRY_CASES(uniq_agrees_on_generated_calls) {
  const auto add_arguments = [](Random& random, Words& words) {
    add_options(random, words, 3, {"-c", "-d", "-u"});
  };
  const auto repeats = [](Random& random) {
    return random.text({"a\n", "a\n", "A\n", "\n", "a"}, 9);
  };
  Trial{"uniq", 50, add_arguments, repeats, 1}.run(check);
  const auto add_key = [](Random& random, Words& words) {
    add_options(random, words, 2,
                {"-c", random.pick({"-f0", "-f1", "-f2"}), random.pick({"-s1", "-s3"}),
                 random.pick({"-w0", "-w1", "-w2"})});
  };
  const auto fields = [](Random& random) { return random_lines(random, {"a", "b", " ", "\t"}); };
  Trial{"uniq", 40, add_key, fields, 1}.run(check);
}

SPRY_CASES(text_filters_decline_errors_and_what_they_cannot_be_sure_of) {
  for (const Words& words : std::initializer_list<Words>{{"tr", "a"},
                                                         {"tr", "z-a", "x"},
                                                         {"tr", "a", ""},
                                                         {"tr", "a\\", "x"},
                                                         {"tr", "-d", "a", "b"},
                                                         {"tr", "a", "[:digit:]"},
                                                         {"tr", "[a*]", "x"},
                                                         {"tr", "\\777", "x"},
                                                         {"sort", "-o", "."},
                                                         {"sort", "-k0"},
                                                         {"sort", "-k1.0"},
                                                         {"sort", "-k1."},
                                                         {"sort", "-nV"},
                                                         {"sort", "-cz"},
                                                         {"sort", "-oa", "-ob"},
                                                         {"sort", "+1"},
                                                         {"head", "-n", "-0"},
                                                         {"head", "-n1k"},
                                                         {"head", "-", "-"},
                                                         {"tail", "-f"},
                                                         {"tail", "+2"},
                                                         {"cut"},
                                                         {"cut", "-f0"},
                                                         {"cut", "-f-"},
                                                         {"cut", "-f3-2"},
                                                         {"cut", "-f1,"},
                                                         {"cut", "-c1", "-d:"},
                                                         {"uniq", "-", "out"},
                                                         {"wc", "-L"},
                                                         {"wc", "-", "missing"}})
    expect_declined(check, {{words, "a\n"}});
  expect_declined(check, {
                             {{"sort"}, "b\n\xC3\xA9\n", {}, {"LANG=en_US.UTF-8"}},
                             {{"wc", "-m"}, "\xC3\xA9\n", {}, {"LANG=C.UTF-8"}},
                             {{"wc", "-w"}, "\x01\n"},
                             {{"tr", "[:lower:]", "[:upper:]"}, "i\n", {}, {"LANG=tr_TR.UTF-8"}},
                             {{"tr", "a", "b"}, numbered_lines(100000)},
                         });
}

}  // namespace
}  // namespace spry::calibrate
