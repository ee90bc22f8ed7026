#include "base/text.hpp"
#include "calibrate/cases/generated.hpp"
#include "calibrate/cases/text_calls.hpp"

namespace spry::calibrate {
namespace {

/// Makes scripts that end: every branch goes forwards, or follows a command that reads.
class ScriptGenerator {
 public:
  ScriptGenerator(Random& random, bool extended) : random_(random), extended_(extended) {}

  /// The pieces may be joined by newlines or given to -e one by one.
  Words script() {
    Words pieces;
    for (std::size_t count = 1 + random_.below(4); count > 0; --count) add_statement(pieces);
    if (has_branch_) pieces.push_back(random_.pick({":end", ": end ", ":end\ns/$/!/"}));
    return pieces;
  }

 private:
  void add_statement(Words& pieces) {
    const std::string prefix = selector();
    switch (random_.below(12)) {
      case 0:
        pieces.push_back(prefix + "{");
        add_statement(pieces);
        pieces.push_back(random_.pick({"}", "p}", "x;};=", " } # note"}));
        break;
      case 1: add_text_command(pieces, prefix + random_.pick({"a", "c", "i"})); break;
      case 2:
        has_branch_ = true;
        pieces.push_back(prefix + random_.pick({"b", "t", "T", "b end", "tend", "t end ; p"}));
        break;
      case 3:
        pieces.push_back(random_.pick({"q", "2q", "/b/q5", "3Q", "$q", "$!N;P;D", "$!{N;D}",
                                       "/a/s//[&]/g", "/c/,//p", "N;N;s/\\n/+/2"}));
        break;
      case 4:
      case 5:
      case 6: pieces.push_back(prefix + substitution()); break;
      default:
        pieces.push_back(prefix + random_.pick({"=", "d", "D", "g", "G", "h", "H", "n", "N", "p",
                                                "P", "x", "z", "y/ab\\n/b\\/\\t/", "h;G;p"}));
    }
  }

  void add_text_command(Words& pieces, const std::string& command) {
    const std::string text = random_.pick({"x", "  x", "x;}"}) +
                             random_.text({"y", " ", "\\\\", "\\\n-", "\\t", "\\n", "\\ "}, 3);
    if (random_.one_in(2))
      return pieces.push_back(command + random_.pick({" ", "\\", " \\"}) + text);
    pieces.push_back(command + "\\");
    pieces.push_back(text);
  }

  std::string address() {
    if (random_.one_in(2)) return random_.pick({"1", "2", "3", "5", "$", "/a/", "\\,/,", "/A/I"});
    return "/" + random_patterns(random_, extended_).pattern() + "/";
  }

  std::string selector() {
    if (random_.one_in(2)) return random_.pick({"", "", " \t"});
    std::string text = address();
    if (random_.one_in(2)) text += random_.pick({",", " , "}) + address();
    return text + random_.pick({"", "", "", " ", "!", " ! "});
  }

  std::string substitution() {
    auto patterns = random_patterns(random_, extended_);
    const std::string delimiter = random_.pick({"/", "/", ",", "%"});
    std::string pattern = patterns.pattern();
    if (random_.one_in(6))
      pattern = random_.pick({"\\n", "[/]", "[^\\n]*", "\\/", "[\\t\\.]", "\\'", "\\`", "^", "$"});
    if (delimiter == "," && pattern.find(',') != std::string::npos) pattern = "a\\,*";
    std::string replacement =
        random_.text({"x", "&", "\\&", "\\n", "\\\n-", "\\\\", "\\/", "\\t", "\\0", "\\q"}, 3);
    if (pattern.find('(') != std::string::npos)
      replacement +=
          "<\\" + std::to_string(1 + random_.below(std::min(patterns.groups(), 9))) + ">";
    return "s" + delimiter + pattern + delimiter + replacement + delimiter +
           random_.pick({"", "", "g", "g", "p", "2", "2g", "gp", "3p", "gI"});
  }

  Random& random_;
  bool extended_;
  bool has_branch_ = false;
};

void add_script(Random& random, Words& words) {
  const bool extended = random.one_in(3);
  if (extended) words.emplace_back(random.pick({"-E", "-r"}));
  add_options(random, words, 4, {"-n"});
  const Words pieces = ScriptGenerator(random, extended).script();
  const bool in_fragments = random.one_in(3);
  std::string whole;
  for (const std::string& piece : pieces) {
    if (in_fragments) words.insert(words.end(), {"-e", piece});
    whole += piece + "\n";
  }
  if (!in_fragments) words.push_back(whole);
}

SPRY_CASES(sed_agrees_on_generated_scripts) { Trial{"sed", 600, add_script}.run(check); }

SPRY_CASES(sed_reads_an_escaped_delimiter_as_the_release_does) {
  for (const std::string mark : {"n", "t", "w", "1", "&", ".", "*", "|", "+", "(", "^", "$", ","}) {
    const std::string escaped = "\\" + mark;
    const std::string text = concatenate({"a", mark, "b\naab\tb\n", mark, "\n"});
    for (const Words& parts :
         {Words{"a" + escaped + "b", "X"}, Words{escaped, "X"}, Words{"b", escaped}}) {
      const std::string script = concatenate({"N;s", mark, parts[0], mark, parts[1], mark});
      check.compare({{"sed", script}, text});
      check.compare({{"sed", "-E", script}, text});
    }
  }
  check.expect_share_taken("sed", 0.2);
}

SPRY_CASES(sed_takes_the_forms_of_build_scripts) {
  expect_taken(
      check,
      {
          {{"sed", R"(s/\(["`$\\]\)/\\\1/g)"}, "a\"$b\\\n"},
          {{"sed", R"(s/'/'\\''/g)"}, "it's\n"},
          {{"sed", R"(s/\"/\\\"/g;s/\$/\\\$/g;s/\'/\\\'/g;s/\`/\\\`/g)"}, "\"$'`\n"},
          {{"sed", "h;s/./-/g;s/^.../## /;s/...$/ ##/;p;x;p;x"}, "## Cache ##\n"},
          {{"sed", ":t\n/@[a-zA-Z_]*@/!b\ns&@top@&../\\&&;t t"}, "@top@ @top@ @other@\n"},
          {{"sed", R"(/^.*\/\([^/][^/]*\)\/*$/{s//\1/;q;};s/.*/./)"}, "X/usr/lib/\n"},
          {{"sed", ":a;N;$!ba;s/\\n/ /g"}, numbered_lines(500)},
          {{"sed", "s/[^a]/x/g"}, "caf\xC3\xA9\n"},
          {{"sed", "-n", "-f", "script", "-e", "p"}, "a\nb\n", {file("script", "# note\n1d\n")}},
          {{"sed", "-n", "s|#.*$||; s| dnl .*$||; /^.*99\\(.*\\)$/s//\\1/p"},
           numbered_lines(100000)},
      });
}

SPRY_CASES(sed_finishes_what_it_has_worked_on_for_long) {
  const std::string lines = numbered_lines(60000);
  expect_taken(check, {{{"sed", "p;p;p"}, lines},
                       {{"sed", ":a;N;$!ba;s/\\n/ /g"}, lines},
                       {{"sed", "s/x/y/"}, lines + std::string(200000, 'x')}});
}

SPRY_CASES(sed_takes_utf8_where_bytes_give_the_same_result) {
  const Words locale = {"LANG=C.UTF-8"};
  const std::string text = "caf\xC3\xA9/\xE2\x80\x94 \"a\"\n";
  for (const char* script :
       {"$q", R"(s/"/\\"/g)", "s,.*/,,", "s,/[^/]*$,,", "s/[a-f]/-/g", "y/a/b/"})
    expect_taken(check, {{{"sed", script}, text, {}, locale}});
  for (const char* script :
       {"s/x*/-/g", "s/f./-/", R"(s/\w/-/g)", R"(s/f\>/-/)", R"(s/[^a]\{5\}//)"})
    expect_declined(check, {{{"sed", script}, text, {}, locale}});
  expect_declined(check, {{{"sed", "s/.*//"}, "a\xE9z\n", {}, locale},
                          {{"sed", "s/[a-f]/-/g"}, text, {}, {"LANG=en_US.UTF-8"}}});
}

SPRY_CASES(sed_leaves_unread_what_the_real_one_does) {
  const std::string lines = numbered_lines(3000);
  const std::string block = std::string(4095, 'x') + "\n" + lines;
  for (const Source source : {Source::pipe, Source::file}) {
    expect_taken(check, {{.arguments = {"sed", "1q"}, .input = lines, .source = source},
                         {.arguments = {"sed", "-n", "1500q"}, .input = lines, .source = source},
                         {.arguments = {"sed", "q"}, .input = block, .source = source},
                         {.arguments = {"sed", "$p;q"}, .input = block, .source = source}});
  }
}

SPRY_CASES(sed_agrees_on_the_extensions_of_gnu) {
  const auto add_script = [](Random& random, Words& words) {
    const std::string address = random.pick({"0,/b/", "/a/,+1", "2,+2 ", "0~2", "3~2", "$,+1", ""});
    const std::string replacement =
        random.text({"\\U", "\\L", "\\E", "\\u&", "\\l\\1", "\\uxY", "&", "\\2", "xY", "\\x1b"}, 4);
    const std::string command = random.pick<std::string>(
        {"d", "!d", "c new", "s/\\x09*\\([aA]\\)\\(b*\\)/" + replacement + "/g",
         "s/\\(.\\)\\(.\\)/" + replacement + "/"});
    words.push_back(random.pick({"", "", "/c/d;", "2N;"}) + address + command);
  };
  Trial{"sed", 90, add_script}.run(check);
}

SPRY_CASES(sed_agrees_on_files_in_place_or_apart) {
  const auto call_on = [](Random& random, const Words& operands, Tree tree) {
    tree[0].content = random_lines(random);
    tree[1].content = random_lines(random);
    return Call{words(random.pick({"-i", "-i", "-ni", "-i.old", "-ie", "--in-place=~", "-s"})) +
                    Words{random.pick({"s/a/x/", "$d", "2,/b/p", "1i top", "$a end", "N;P;D", "=",
                                       "n;d", "2q5", "1h;$G", "2,4c new"})} +
                    operands,
                "", tree};
  };
  compare_generated(check, "sed", 70, 0.7, [&](Random& random) {
    return call_on(random, words(random.pick({"a", "a", "d/x", "to_d/x", "a b", "d/x b a"})),
                   tidy_tree(random));
  });
  compare_generated(check, "sed", 50, 0.05, [&](Random& random) {
    return call_on(random, words(random.pick({"", "", "a"})) + Words{wild_path(random)},
                   wild_tree(random));
  });
  expect_declined(
      check, {{}, "", {file("f", "a\n"), file("f~"), directory("fd")}},
      {"sed -i p f ./f", "sed -i~ p f f~", "sed -id p f", "sed -i*x p f", "sed -i q f f~"});
}

SPRY_CASES(sed_declines_errors_and_what_it_cannot_be_sure_of) {
  for (const char* script : {"s/(/",
                             "s/a/\\1/",
                             "s/a/b/gg",
                             "s/a/b/w x",
                             "s/a/\\u\\L&/",
                             "s/a/\\x26/",
                             "0,2p",
                             "1,0p",
                             "1~0p",
                             "1~2,3p",
                             "1,+0p",
                             "k",
                             "{p",
                             "}",
                             "b nowhere",
                             "0p",
                             "1,2q",
                             "y/ab/c/",
                             "a",
                             "w x",
                             "r x",
                             "e",
                             "l",

                             "#n",
                             "#note",
                             "//p",
                             "pp",
                             ":a;ba",
                             ":a;p;ba",
                             ":a;s/.*/&&/;ba",
                             ":a;H;ba",
                             "s/\\(a*\\)*/\\1/"})
    expect_declined(check, {{{"sed", script}, "a\n"}});
  expect_declined(
      check, {
                 {{"sed", "--version"}},
                 {{"sed", "-i", "p"}, "a\n"},
                 {{"sed", "p", "-", "missing"}, "a\n"},
                 {{"sed", "-e", "s/a/b\\", "-e", "c/"}, "a\n"},
                 {{"sed", "-e", "s/a+//", "-E"}, "a\n"},
                 {{"sed", "p"}, std::string("a\0b\n", 4)},
                 {{"sed", "N"}, "a\n", {}, {"POSIXLY_CORRECT=1"}},
                 {{"sed", "s/./x/g"}, "\xC3\xA9\n", {}, {"LANG=C.UTF-8"}},
                 {{"sed", "s/[A-z]//"}, "a\n", {}, {"LANG=en_US.UTF-8"}},
                 {{"sed", "s/[a-z]//"}, "u\n", {}, {"LANG=et_EE.UTF-8"}},
                 {.arguments = {"sed", "p"}, .input = numbered_lines(3000), .sink = Sink::full},
                 {.arguments = {"sed", "p"}, .input = "a\n", .sink = Sink::closed},
                 {.arguments = {"sed", "p", "f"},
                  .files = {file("f", "a\n")},
                  .sink = Sink::appended_to_f},
             });
}

}  // namespace
}  // namespace spry::calibrate
