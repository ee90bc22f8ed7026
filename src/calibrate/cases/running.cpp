// The utilities that run programs, and sleep.

#include <algorithm>

#include "calibrate/cases/generated.hpp"

namespace spry::calibrate {
namespace {

/// Prints each argument on one line, in brackets.
Words showing() { return {"sh", "-c", "printf '[%s]' \"$@\"; echo", "sh"}; }

/// Programs that need not be found in PATH.
Tree with_scripts(Tree tree) {
  tree.push_back(file("script", "#!/bin/sh\necho \"$0\" \"$@\"\n", 0755));
  tree.push_back(file("bare", "echo no first line\n", 0755));
  return tree;
}

SPRY_CASES(env_agrees_with_gnu) {
  compare_generated(check, "env", 50, 0.9, [](Random& random) {
    Call call = {words(random.pick({"", "", "-i", "-", "-u A", "-uB -u C", "-i -u A", "--",
                                    "--unset=A", "--ignore-environment", "-u PATH"})),
                 "input\n",
                 with_scripts({}),
                 {"A=1", "B=two words", "a.b=3"}};
    for (std::size_t count = random.below(4); count > 0; --count) {
      call.arguments.emplace_back(random.pick({"A=", "A=x=y", "C=é\n", "B=2", "a.b=4", "AB=5"}));
    }
    call.arguments =
        call.arguments +
        random.pick<Words>(
            {{}, {}, {"printenv"}, {"cat"}, {"./script", "-i", "D=6"}, {"sh", "-c", "exit 7"}});
    return call;
  });
  const Call call = {{}, "", with_scripts({directory("d")})};
  expect_in_process(check, call, {"env -0 A=1", "env PATH=/missing:. script", "env -i true"});
  expect_declined(check, call,
                  {"env missing", "env ./bare", "env ./d", "env -0 true", "env -u A=1", "env =1",
                   "env -C d true", "env -S true", "env PATH=/missing true"});
}

Words xargs_command(Random& random) {
  return random.pick<Words>({{},
                             {"echo", "-n", "{}"},
                             showing(),
                             showing() + Words{"<{}{}>", "%"},
                             {"./script", "{}"},
                             {"sh", "-c", "cat; echo $#; exit 3"},
                             {"sh", "-c", "echo $0; kill $$", "{}"}});
}

SPRY_CASES(xargs_agrees_with_gnu) {
  compare_generated(check, "xargs", 90, 0.85, [](Random& random) {
    const Words splitting = words(random.pick({"", "", "", "-0", "-d\\n", "-d ,", "--null"}));
    Call call = {
        splitting + words(random.pick({"", "", "-r", "-P1"})) +
            words(random.pick({"", "", "-n1", "-n 2", "-L1", "-L 2", "-I {}", "-I% -n1"})) +
            xargs_command(random),
        random.text({"a", "b,", "é", " ", " ", "\t", "\n", "\n", "\n", "'x y'", "\"'\"", "''",
                     "\\ ", "\\\n", "\r", "{}", "_", "\xff"},
                    12),
        with_scripts({})};
    if (splitting == Words{"-0"}) std::ranges::replace(call.input, '\t', '\0');
    call.source = random.pick({Source::pipe, Source::file});
    // A close that fails for every process is not how a full disk behaves.
    call.sink = random.pick({Sink::file, Sink::file, Sink::file, Sink::full, Sink::broken_pipe});
    // How far it has read when it gives up depends on the C library.
    call.compares_input_offset = call.source == Source::pipe;
    return call;
  });
  check.expect_taken({{"xargs", "-n1", "sh", "-c", "echo $0; exit 255"}, "a b"});
  for (const char* input : {"'a", "\"a\nb\"", "a\\", "a ''"}) {
    check.expect_declined({{"xargs"}, input});
  }
  expect_declined(check, {{}, "a"},
                  {"xargs -P2", "xargs -n0", "xargs -n1 -L1", "xargs -t", "xargs missing",
                   "xargs -d ab", "xargs -i"});
  check.expect_declined({{"xargs"}, std::string(100'000, 'x')});
}

SPRY_CASES(xargs_divides_long_input_as_gnu_does) {
  for (const char* line : {"echo $#", "echo  $#"}) {
    Call call = {{"xargs", "sh", "-c", line}};
    for (int i = 0; i < 100'000; ++i) call.input += "x ";
    check.expect_taken(call);
  }
}

Words find_test(Random& random) {
  return words(
      random.pick({"-name a",      "-name *",        "-name *_*",      "-name ?",     "-name [a-d]",
                   "-name [!ab]*", "-name .*",       "-name \\a",      "-iname TO_*", "-path */e*",
                   "-path ./d",    "-ipath *D/X",    "-wholename d/*", "-type f",     "-type d",
                   "-type l",      "-type f,p",      "-true",          "-false",      "-readable",
                   "-writable",    "-executable",    "-empty",         "-size 0",     "-size -2",
                   "-size +4k",    "-size 6c",       "-size -1M",      "-perm 644",   "-perm -u+x",
                   "-perm /022",   "-perm -g=r,o+r", "-links 2",       "-links +1",   "-uid 0",
                   "-gid +0",      "-newer b",       "-mtime +1",      "-mtime -1",   "-mtime 0",
                   "-mmin +5",     "-mmin -5"}));
}

Words find_action(Random& random) {
  return random.pick<Words>({{"-print"},
                             {"-print0"},
                             {"-prune"},
                             {"-print", "-quit"},
                             {"-printf", "%p|%P|%H|%d|%y|%%\\t\\\\\\0\\n"},
                             {"-printf", "%f|%h\\n"},
                             {"-printf", "%s %m %n %U %G %l\\n"},
                             {"-exec", "echo", "<{}>", "+", ";"},
                             {"-exec", "test", "-f", "{}", ";"},
                             {"-exec", "echo", "all", "{}", "+"},
                             {"-exec", "false", "{}", "+"}});
}

Words find_expression(Random& random, int depth) {
  const auto part = [&] { return find_expression(random, depth - 1); };
  switch (depth == 0 ? 0 : random.below(6)) {
    case 0: return random.one_in(4) ? find_action(random) : find_test(random);
    case 1: return words(random.pick({"!", "-not"})) + part();
    case 2: return Words{"("} + part() + Words{")"};
    case 3: return part() + words(random.pick({"-o", "-or"})) + part();
    default: return part() + words(random.pick({"", "", "-a"})) + part();
  }
}

Words find_options(Random& random) {
  return words(random.pick({"", "", "", "-maxdepth 1", "-maxdepth 0", "-mindepth 1", "-depth",
                            "-mindepth 2 -maxdepth 2", "-xdev", "-depth -maxdepth 1"}));
}

SPRY_CASES(find_agrees_on_expressions) {
  compare_generated(check, "find", 140, 0.75, [](Random& random) {
    Call call = {words(random.pick({"", "", "", "-L", "-H", "-P"})) +
                     words(random.pick({"", ".", ".", "d", "d/", "d// a", "to_d", "to_d/ empty"})) +
                     find_options(random) + find_expression(random, 3),
                 "left alone", tidy_tree(random)};
    call.sink = random.pick({Sink::file, Sink::file, Sink::file, Sink::null, Sink::broken_pipe});
    return call;
  });
}

SPRY_CASES(find_agrees_on_failing_output) {
  compare_generated(check, "find", 16, 0.6, [](Random& random) {
    return Call{{".", "-type", "f"}, "", tidy_tree(random)};
  });
}

SPRY_CASES(find_agrees_on_troubled_trees) {
  compare_generated(check, "find", 90, 0.7, [](Random& random) {
    Call call = {{random.one_in(2) ? "." : wild_path(random)}, "", wild_tree(random)};
    call.arguments = call.arguments + find_options(random) +
                     words(random.pick({"", "", "-type d", "-type f", "-name a", "-empty",
                                        "-size 0 -name x", "-name e", "! -name ."})) +
                     words(random.pick({"", "", "-delete", "-print -delete", "-exec rm -rf {} ;",
                                        "-prune -exec rm -rf {} +"}));
    call.sink = Sink::file;
    return call;
  });
}

SPRY_CASES(find_prunes_only_what_it_can_examine) {
  Call call = {{}, "", {directory("d", 0444), directory("d/e"), file("d/f")}};
  call.as_nobody = true;
  call.sink = Sink::file;
  expect_in_process(check, call,
                    {"find . -name [ef] -prune -print", "find . -name e -prune -o -print",
                     "find . -depth -name [ef] -prune -print"});
}

SPRY_CASES(find_agrees_on_large_and_deep_trees) {
  if (!check.wants("find")) return;
  Call call;
  std::string path = "d";
  for (int depth = 0; depth < 20; ++depth, path += "/d") {
    call.files.push_back(directory(path));
    call.files.push_back(file(path + "z"));
  }
  expect_in_process(check, call, {"find", "find d -delete", "find -L d -depth"});
  for (int i = 0; i < 700; ++i)
    call.files.push_back(file(std::string(200, 'n') + std::to_string(i)));
  call.arguments = {"find", "-exec", "sh", "-c", "echo $#", "{}", "+"};
  check.expect_taken(call);
  expect_declined(check, call, {"find -L"});
}

SPRY_CASES(find_declines_what_it_is_not_sure_of) {
  Call call = {{}, "", {file("a"), file("é"), symbolic_link("self", ".")}, {"LC_ALL=C.UTF-8"}};
  expect_in_process(check, call,
                    {"find a -printf %T@", "find missing a", "find -name *a", "find a -mmin 1"});
  check.expect_taken({{"find", ".", "-exec", "sh", "-c", "kill $$", ";"}});
  expect_declined(check, call, {"find -name",           "find -name ?",
                                "find -name a/b",       "find -name [a",
                                "find ( -print",        "find -print )",
                                "find -o -print",       "find -type x",
                                "find -type f,f",       "find -size 1x",
                                "find -perm +x",        "find -perm /0",
                                "find -maxdepth x",     "find -newer missing",
                                "find -printf %10p",    "find -printf \\1",
                                "find -exec echo",      "find -exec {} ;",
                                "find -exec missing ;", "find -exec echo x{} +",
                                "find -prune -delete",  "find -regex a",
                                "find /proc/self/",     "find -L .",
                                "find ./ -printf %f",   "find -print , -print",
                                "find --version",       "find -prune -empty -name a -o -true"});
  call.sink = Sink::terminal;
  expect_declined(check, call, {"find"});
}

SPRY_CASES(sleep_agrees_with_gnu) {
  expect_in_process(check, {}, {"sleep 0", "sleep .001", "sleep 0.0020000001s", "sleep 0."});
  expect_declined(check, {}, {"sleep", "sleep 2", "sleep 10", "sleep 0 0", "sleep .", "sleep 0m"});
}

}  // namespace
}  // namespace spry::calibrate
