#include <algorithm>

#include "calibrate/cases/awk_generator.hpp"
#include "calibrate/cases/text_calls.hpp"

namespace spry::calibrate {
namespace {

using Programs = std::initializer_list<const char*>;

constexpr const char* awk_table = "ann 12 x:y\nbob 3.5\n\n  cy -7 1e2 z\nann 010\n";

void for_each_awk(Checker& check, const std::function<void(const std::string&)>& run) {
  for (const char* name : {"awk", "gawk", "mawk"}) {
    if (check.wants(name)) run(name);
  }
}

Tree awk_files() { return {file("data", "one 1\ntwo 2\n"), file("log", "old\n")}; }

void expect_awk_takes(Checker& check, Programs programs) {
  for_each_awk(check, [&](const std::string& name) {
    for (const char* program : programs)
      check.expect_taken({{name, program}, awk_table, awk_files()});
  });
}

/// Each of these may be declined for one release or another.
void compare_awk(Checker& check, Programs programs) {
  for_each_awk(check, [&](const std::string& name) {
    for (const char* program : programs) check.compare({{name, program}, awk_table, awk_files()});
  });
}

std::string awk_text(Random& random) {
  return random_lines(
      random, {"a", "b", "A", " ", " ", " ", ":", ",", "\t", "0", "1", "10", "2.5", "-", "."});
}

void run_awk_trial(Checker& check, int calls, double share,
                   const std::function<void(Random&, Words&)>& add_arguments,
                   const std::function<std::string(Random&)>& make_text = awk_text) {
  for_each_awk(check, [&](const std::string& name) {
    const Trial trial = {name, calls, add_arguments, make_text};
    Random random = check.random(static_cast<std::uint32_t>(calls + name[0]));
    for (int i = check.scaled(calls); i > 0; --i) {
      Call call = trial.make_call(random);
      const bool may_fail = call.sink != Sink::pipe && call.sink != Sink::file;
      // The words for a failure after a file has been written are not always the real ones.
      if (may_fail && std::ranges::any_of(call.arguments, [](const std::string& word) {
            return word.find("> ") != word.npos || word.find("fflush") != word.npos;
          }))
        call.sink = Sink::pipe;
      for (const auto& entry : awk_files()) call.files.push_back(entry);
      check.compare(call);
    }
    check.expect_share_taken(name, share);
  });
}

SPRY_CASES(awk_agrees_on_generated_programs) {
  run_awk_trial(check, 100, 0.6, [](Random& random, Words& words) {
    add_options(random, words, 6, {"-F:", "-F[ :]", "-vv=010", "-vx=a\\tb", "-vy=2"});
    words.push_back(AwkGenerator(random).program());
    add_options(random, words, 10, {"v=3", "data", "x=", ""});
  });
}

SPRY_CASES(awk_agrees_on_generated_patterns) {
  const auto add_program = [](Random& random, Words& words) {
    const std::string regex = "/" + random_patterns(random, true).pattern() + "/";
    const std::string use =
        random.pick({"print ($0 ~ R)", "print match($0, R), RLENGTH", "print gsub(R, \"<&>\"), $0",
                     "print split($0, a, R), a[1], a[2]"});
    const std::size_t place = use.find(" R") != use.npos ? use.find(" R") + 1 : use.find("(R") + 1;
    words.push_back("{ " + use.substr(0, place) + regex + use.substr(place + 1) + " }");
  };
  run_awk_trial(check, 40, 0.1, add_program, [](Random& random) { return random_lines(random); });
}

SPRY_CASES(awk_lists_arrays_in_the_real_order) {
  run_awk_trial(check, 25, 0.5, [](Random& random, Words& words) {
    std::string program = "BEGIN { ";
    for (std::size_t count = 1 + random.below(4); count > 0; --count) {
      const std::string key = random.pick(
          {"i", "i * 7 % 50", "i \"\"", "\"k\" i", "\"k\" i % 9", "i, 1", "i * 131", "i / 2"});
      program += std::string("for (i = 0; i < ") +
                 random.pick({"3", "20", "45", "130", "400", "900", "1500"}) + "; i++) " +
                 random.pick<std::string>({"a[" + key + "]++", "a[" + key + "]",
                                           "n += (" + key + ") in a", "delete a[" + key + "]"}) +
                 random.pick({"; ", "; ", "; ", "; split(\"p q r\", a); ", "; for (k in a) n++; "});
    }
    words.push_back(program + "for (k in a) printf \"%s \", k }");
  });
}

SPRY_CASES(awk_takes_the_programs_of_config_status) {
  const std::string substitute = R"(BEGIN {
S["CC"]="gcc"
S["LIBS"]="-lm \"x\" "\
"-lz"
F["INCLUDED"]="data"
  for (key in S) S_is_set[key] = 1
  FS = "\a"
}
{
  line = $ 0
  count = split(line, field, "@")
  done = length(field[1])
  for (i = 2; i < count; i++) {
    key = field[i]
    if (S_is_set[key]) {
      line = substr(line, 1, done) "" S[key] "" substr(line, done + length(key) + 3)
      done += length(S[key]) + length(field[++i])
    } else
      done += 1 + length(key)
  }
  if (count == 3 && F[key] != "" && line ~ /^[	 ]*@.*@[	 ]*$/) {
    while ((getline text < (F[key])) > 0) print(text)
    close(F[key])
    next
  }
  print line
}
)";
  const std::string define = R"(BEGIN { D["A"]=" 1"; for (key in D) D_is_set[key] = 1 }
/^[\t ]*#[\t ]*(define|undef)[\t ]+[_a-zA-Z][_a-zA-Z0-9]*([\t (]|$)/ {
  split($ 0, word, " "); split(word[2], name, "(")
  if (D_is_set[name[1]]) print "#define", name[1] P[name[1]] D[name[1]]; else print "/*", $ 0, "*/"
  next
}
{ print })";
  const std::string text =
      "CC = @CC@ @LIBS@ @no@\n @INCLUDED@\na@b\n#undef A\n#undef B\n" + numbered_lines(3000);
  for_each_awk(check, [&](const std::string& name) {
    for (const std::string& program : {substitute, define}) {
      check.expect_taken(
          {{name, "-f", "program"}, text, {file("program", program), file("data", "x\n")}});
    }
  });
}

SPRY_CASES(awk_takes_the_whole_language) {
  expect_awk_takes(
      check,
      {
          "$2 >= 4 { n++; sum += $2 } END { printf \"%d, %.1f KiB\\n\", n, sum / 1024 }",
          "!seen[$1]++; { total[$1] += $2 } END { for (k in total) print k, total[k] }",
          "NR == 2, /cy/ { print NR \": \" $0 }\nlength > 9",
          "function f(n) { return n < 2 ? 1 : n * f(n - 1) } BEGIN { print f(12), 2^-1, 7 % -3 }",
          R"({ gsub(/^[ a]+|[ a]+$/, ""); sub(/^.*b.*$/, "-"); sub(/ *[0-9]+(:|e)?/, "&&"); print })",
          "function stop() { exit 3 } { stop() } END { print NR; stop() }",
          // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): one program.
          "BEGIN { print sqrt(2), exp(1), log(2), sin(1), cos(0), atan2(1, 1), 4^0.5, int(-3.9), "
          "1e-7 }",
          R"(BEGIN { printf "%c%c|%3c|%x %X %o %u %#x|%*d|%.*f\n", 65, "bc", "d", 255, 171, 8, 9, 3, -4, 1, 2, 0.125 })",
          R"(BEGIN { print "a\101\"\\\r", 2^31, -2^40, 0.1 + 0.2, 100000 * 100000, "n" ++n })",
          "BEGIN { print ENVIRON[\"PATH\"], \"NONE\" in ENVIRON, ARGC, ARGV[0]; ARGV[ARGC++] = "
          "\"data\" } 1",
          "BEGIN { while ((getline line < \"-\") > 0) all = all line line line line; print all }",
          R"({ print $1 > "out" } END { close("out"); while ((getline < "out") > 0) print NF; close("out"); print 1 >> "out" })",
          R"(BEGIN { getline x < "log"; close("log"); print x x > "log"; print "note" > "/dev/stderr"; print 2 })",
          R"($0 ~ "^" $1 " [0-9]" { $5 = "new"; print; NF = 1; print; NR = 10 } END { print NR })",
          R"(/[]\/.-]|\$|[^^a-z \t0-9]/ { print } { gsub(/[\[\]^]|\+/, "") })",
      });
  for_each_awk(check, [&](const std::string& name) {
    expect_taken(
        check,
        {
            {{name, "-F", "\\t", "-v", "n=2", "--", "{ print $n, m }", "m=1", "-", "m=2",
              "/dev/null"},
             "a\tb\n"},
            {{name, "-f", "one", "-ftwo"},
             "a\n",
             {file("one", "BEGIN { x = 1 }\n"), file("two", "{ print x }")}},
            {{name, "NR == 2 { exit }"}, numbered_lines(3000)},
            {.arguments = {name, "NR == 2 { exit }"},
             .input = numbered_lines(3000),
             .source = Source::file},
            {{name, "{ all = all $0 } END { print length(all) }"}, numbered_lines(20000)},
            {{name, "/caf/ { print $2, $1 }"}, "caf\xC3\xA9 \xE2\x80\x94\n", {}, {"LANG=C.UTF-8"}},
        });
  });
}

SPRY_CASES(awk_follows_each_release_where_they_differ) {
  compare_awk(check, {
                         R"({ print substr($0, 0, 2), substr($0, -1, 3), substr($0, 1.5) })",
                         R"(BEGIN { printf "%d %x\n", 2^40, 2^31; a[2^31]; for (k in a) print k })",
                         R"(BEGIN { print "0x1A" + 0, "1e" + 0, ".5." + 0, " +1" + 0 })",
                         R"(BEGIN { print "inf" + 0, "nancy" + 0 })",
                         R"({ print match($0, /.|a.?/), RLENGTH })",
                         R"(/n{2}/)",
                         R"(/\<b|\s\w$/)",
                         R"(/{/; /x{/)",
                         R"(BEGIN { print "\q\/" })",
                         R"(BEGIN { print a[1]; print a[1] == 0 })",
                         R"(BEGIN { x = int(a[1]); print a[1], length(a[1]) })",
                         R"(BEGIN { print length(a); a[1] })",
                         R"(function f(p) { return length(p) } { a[NR]; print f(a) })",
                         R"({ $NF--; print })",
                         R"(BEGIN { RS = ""; print split(" a, b,", p, ", *"), p[1] })",
                         R"({ $2 += ($0 = 7); print })",
                         R"({ a[$2] } END { for (k in a) print k, k < 4 })",
                         R"({ a[n++] = n; b[$1] = length(b) } END { print a[0], a[1], b["bob"] })",
                         R"({ sub(/n/, "\\\\"); sub(/o/, "\\\\\\\\&"); print })",
                     });
  for_each_awk(check, [&](const std::string& name) {
    for (const char* program :
         {"{ print length }", "{ print toupper($0) }", "/f.$/", "{ printf \"%6s\", $0 }",
          "{ gsub(/x*/, \"-\") } 1", "{ print index($0, \"!\") }", "/\xC3\xA9?!/"}) {
      check.compare({{name, program}, "caf\xC3\xA9\n\xC3\xA9!\n", {}, {"LANG=C.UTF-8"}});
    }
  });
}

SPRY_CASES(awk_declines_errors_and_what_it_cannot_take_back) {
  const std::string deep =
      "BEGIN { x = " + std::string(101, '(') + "1" + std::string(101, ')') + " }";
  for_each_awk(check, [&](const std::string& name) {
    for (const char* program : Programs{"{",
                                        "/(/",
                                        "{ print \"a }",
                                        "{ f() }",
                                        "{ a[1]; a = 1 }",
                                        "BEGIN { next }",
                                        "{ break }",
                                        deep.c_str(),
                                        "{ print > \"out\"; print 1 / $9 }",
                                        "{ print $(-1) }",
                                        "{ printf \"%s %s\", 1 }",
                                        "{ print log(0) }",
                                        "{ system(\"true\") }",
                                        "{ print | \"cat\" }",
                                        "{ \"date\" | getline }",
                                        "{ print rand() }",
                                        "BEGIN { while (1) x++ }",
                                        "BEGIN { for (i = 0; i < 1e7; i++) x++ }",
                                        "BEGIN { s = 1; while (1) s = s s }",
                                        "function f() { f() } BEGIN { f() }",
                                        "{ print > \"no/such\" }",
                                        "{ print > \"a\"; print > \"./a\" }",
                                        R"({ print > "log"; getline < "./log" })",
                                        R"({ getline < "log"; print > "log" })",
                                        "BEGIN { for (k in ENVIRON) print k }",
                                        "BEGIN { OFMT = \"%s\" }"}) {
      check.expect_declined({{name, program}, awk_table, awk_files()});
    }
    expect_declined(check,
                    {
                        {{name}},
                        {{name, "--version"}},
                        {{name, "-v", "x", "1"}},
                        {{name, "1", "ARGC=1", "missing"}, "a\n"},
                        {{name, "BEGIN { ARGC = \"2\" } 1", "/dev/null"}, "a\n"},
                        {{name, "1", "-", "missing"}, "a\n"},
                        {{name, "1"}, std::string("a\0b\n", 4)},
                        {{name, "NR == 2000 { exit }"}, numbered_lines(3000)},
                        {{name, "{ for (i = 0; i < 30; i++) x += i }"}, numbered_lines(30000)},
                        {{name, "1"}, "a\n", {}, {"LANG=ja_JP.eucJP"}},
                        {{name, "1"}, "a\n", {}, {"POSIXLY_CORRECT=1", "WHINY_USERS=1"}},
                        {.arguments = {name, "1"}, .input = "a\n", .sink = Sink::closed},
                    });
  });
}

}  // namespace
}  // namespace spry::calibrate
