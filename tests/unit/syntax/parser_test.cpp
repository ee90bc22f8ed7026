#include "shell/syntax/parser.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "shell/syntax/effects.hpp"
#include "shell/syntax/fragments.hpp"
#include "shell/syntax/keywords.hpp"
#include "shell/syntax/listing.hpp"
#include "shell/syntax/printer.hpp"
#include "unit/syntax/outline.hpp"

namespace spry::syntax::test {
namespace {

using namespace std::string_view_literals;
using testing::HasSubstr;
using testing::Not;
using Status = Parser::Status;

struct Row {
  std::string_view input;
  std::string_view expected;
};

/// Also checks that the size of the chunks makes no difference.
std::string parse(std::string_view text, ParserOptions options = {}) {
  TextSource whole(text);
  LineSource lines(text);
  std::string result = outline_all(whole, options);
  EXPECT_EQ(outline_all(lines, options), result) << text;
  return result;
}

void expect_rows(std::initializer_list<Row> rows, ParserOptions options = {}) {
  for (const Row& row : rows) EXPECT_EQ(parse(row.input, options), row.expected) << row.input;
}

void expect_mentions(std::initializer_list<Row> rows) {
  for (const Row& row : rows) EXPECT_THAT(parse(row.input), HasSubstr(row.expected)) << row.input;
}

const Node* first_command(Arena& arena, std::string_view text) {
  TextSource source(text);
  return Parser(source).next(arena).command;
}

std::string repeat(std::string_view text, std::size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

TEST(Parser, WarnsOnlyOfADocumentThatJustMissedItsEnd) {
  const auto warning_for = [](std::string_view text) {
    Arena arena;
    TextSource source(text);
    Parser parser(source);
    EXPECT_EQ(parser.next(arena).status, Status::command) << text;
    return parser.has_warning() ? parser.error().message : "";
  };
  EXPECT_THAT(warning_for("a <<E\nb\nE \nc\n"), HasSubstr("the delimiter on line 3 is not alone"));
  EXPECT_THAT(warning_for("a <<E\nE\r\n"), HasSubstr("line 2 has a carriage return"));
  EXPECT_EQ(warning_for("a <<E\n E\nE\n"), "");
  EXPECT_EQ(warning_for("a <<E\nb\n"), "");
}

TEST(Parser, Quoting) {
  expect_rows({
      {R"(a'b'"c"\d e#f #g)", "[a+<bcd> e#f]"},
      {R"("" a'' "$@" """$@")", "[<> a+<> <${at}> <>+<${at}>]"},
      {R"("\a\$\`\"\\\}'")", R"([<\a$`"\\}'>])"},
      {"a\\", R"([a+<\>])"},
      {R"($ "$" $% $"a" "$'a'")", "[$ <$> $% $+<a> <$'a'>]"},
      {R"($'\a\e\n\'\"\\\q' $'\101\x41\x4g\18')", "[<\a\x1B\n'\"\\\\q> <AA\4g\0018>]"},
      {R"($'\cA\c?\c\\\u00e9\U1F600' $'a\0b'c $'')", "[<\1\x7F\x1Cé😀> <a>+c <>]"},
      {"a\0b '\0'\n\0"sv, "[ab <>]"},
  });
}

TEST(Parser, LineContinuations) {
  expect_rows({
      {"i\\\nf a; th\\\nen b &\\\n& c; fi\\\n", "(if [a](chain [b]&&[c]))"},
      {"a\\\n+\\\n=\\\n~\\\n/ 1\\\n2\\\n>\\\n>f", "[a+={home()+/} 12:append:f]"},
      {"$\\\na\\\nb $\\\n{\\\n#\\\nc\\\n} ${1\\\n0:\\\n-}",
       "[${ab} ${c length} ${argument 10 :- }]"},
      {"$\\\n(\\\n(1)\\\n) \"a\\\nb\" 'a\\\nb'", "[sum(<1>) <ab> <a\\\nb>]"},
      {"a # b \\\nc", "[a][c]"},
  });
}

TEST(Parser, Parameters) {
  expect_rows({
      {"$a_1- $10 ${10} $0", "[${a_1}+- ${argument 1}+0 ${argument 10} ${argument 0}]"},
      {"$@$*$#$?$$$!$-", "[${at}+${star}+${count}+${status}+${pid}+${job}+${options}]"},
      {"${#} ${##} ${#-} ${#a}", "[${count} ${count length} ${options length} ${a length}]"},
      {"${#-1} ${###} ${#:-1} ${#=}", "[${count - 1} ${count ## } ${count :- 1} ${count = }]"},
      {"${a:=1}${a:?2}${a+3 ;}", "[${a := 1}+${a :? 2}+${a + 3 ;}]"},
      {"${a%1}${a%%*}${a:+}${a?}", "[${a % 1}+${a %% *%}+${a :+ }+${a ? }]"},
      {R"("${a-'b'\}"c}"$d}")", "[<${a - <'b'}c}>+<${d}>}>]"},
      {R"("${a#'b'*$c"$d"${e-'f'}}")", "[<${a # <b>+*+${c}+<${d}>+${e - <f>}%}>]"},
      {"${} ${a b} ${#a-} ${a/'}'/} c", "[${invalid} ${invalid} ${invalid} ${invalid} c]"},
  });
}

TEST(Parser, BadSubstitutionsNameTheFeature) {
  for (const Row& row : std::initializer_list<Row>{{"${v/a/b}", "replacement"},
                                                   {"${v:1}", "substring"},
                                                   {"${!v}", "indirect"},
                                                   {"${#v[@]}", "array"},
                                                   {"${v^}", "case conversion"},
                                                   {"${v w}", "after \"${v\""}}) {
    Arena arena;
    const std::string message(first_command(arena, row.input)->as<Simple>().words[0].first->text());
    EXPECT_THAT(message, testing::StartsWith("Bad substitution"));
    EXPECT_THAT(message, HasSubstr(row.expected));
  }
}

TEST(Parser, TildesGlobsAndAssignments) {
  expect_rows({
      {R"(~ ~a/b ~"a" ~a$b a~ ~a:b ~*)", "[home() home(a)+/b ~+<a> ~a+${b} a~ home(a:b) ~*%]"},
      {R"(a=~:~b/:c~\:~ b= c+=1)", "[a={home()+:+home(b)+/:c~+<:>+~}b={}c+={1}]"},
      {"export a=~:b=~ 1=~", "[export a=+home()+:b=~@ 1=~]"},
      {R"(${a-~} "${a-~}" "${a#~}")", "[${a - home()} <${a - <~>}> <${a # home()}>]"},
      {R"([ ] [a] a? '*' [$a [a"]" ][)", "[[ ] [a]% a?% <*> [+${a}% [a+<]> ][]"},
      {R"("a"=1; =1; a=1 >f b=2 if c=3)", "(list [<a>+=1] [=1] [a={1}b={2}if c=3@ 1:write:f])"},
  });
}

TEST(Parser, Substitutions) {
  expect_rows({
      {"$() $(\n#)\n) ``", "[$() $() $()]"},
      {"\"$(case a in a) b \")\";; esac)\"", "[<$((case a in a)[b <)>];;))>]"},
      {R"(`a \`b\` \$c \\d \"` "`a \"b\"`")", "[$([a $([b]) ${c} <d> <\">]) <$([a <b>])>]"},
      {"`a; fi`", "[$([a])]"},
      {"$(((1)+$a*$((2))))", "[sum(<(1)+>+<${a}>+<*>+<sum(<2>)>)]"},
      {"$((a) | (b))", "[$((pipe (subshell [a]) (subshell [b])))]"},
      {"$((a\n$((b\n) )\n)\n)", "[$((subshell (list [a] [$((subshell [b]))])))]"},
  });
}

TEST(Parser, Commands) {
  expect_rows({
      {"a; b & c;\n\nd", "(list [a] (background [b]) [c])[d]"},
      {"! a |\nb &&\n\nc || d", "(chain (not (pipe [a] [b]))&&[c]||[d])"},
      {"{ a; }; { (b) }; { c; } >f", "(list [a] (subshell [b]) ([c] 1:write:f))"},
      {"<a >|b 3<>c 2>&1 <&- 10>>d a2>e",
       "[a2 0:read:a 1:clobber:b 3:both:c 2:copy-out:1 0:copy-in:- 10:append:d 1:write:e]"},
      {"99999999999>a", "[ 2147483647:write:a]"},
      {"if a; then b; elif c; then d; else e; fi", "(if [a][b](if [c][d][e]))"},
      {"while a; do b; done; until c\ndo d\ndone", "(list (while [a][b]) (until [c][d]))"},
      {"for do do a; done", "(for do in <${at}>[a])"},
      {"for i\nin do in\ndo a; done", "(for i in do in[a])"},
      {"for i in; do a; done", "(for i in [a])"},
      {"case in in esac", "(case in in )"},
      {"case a\nin\n(esac|b);&\n*) c\nesac", "(case a in esac b);& *%)[c];;)"},
      {"f ( )\n{ a; } >b", "(function f([a] 1:write:b))"},
      {"f() a | b", "(pipe (function f[a]) [b])"},
      {R"(a if; \if; "{"; {a})", "(list [a if] [<i>+f] [<{>] [{a}])"},
  });
}

TEST(Parser, HereDocuments) {
  expect_rows({
      {"a <<E\n$b \"\\\"\\$'\nE\nc", "[a 0:document:<${b}>+< \"\\\"$'\n>][c]"},
      {"<<'E' 3<<\\E\n$a\\\nE\nE", "[ 0:document:<$a\\\n> 3:document:<>]"},
      {"<<E\na\\\nE\nb\\\\\nE", "[ 0:document:<aE\nb\\\n>]"},
      {"<<-E\n\ta\\\n\tb\n\t$(c '\n\t')\n\tE", "[ 0:document:<a\tb\n>+<$([c <\n>])>+<\n>]"},
      {"<<$a\"b\\$\"$'\\t'\nc\n$ab$\t\n", "[ 0:document:<c\n>]"},
      {"<<''\na\n\nb", "[ 0:document:<a\n>][b]"},
      {"a <<E |\n1\nE\nb", "(pipe [a 0:document:<1\n>] [b])"},
      {"<<A $(<<B\n1\nB\n)\n2\nA", "[$([ 0:document:<1\n>]) 0:document:<2\n>]"},
      {"`<<E\n1\nE`", "[$([ 0:document:<1\n>])]"},
      {"<<E\n E\nE ", "[ 0:document:< E\nE >]"},
      {"<<E", "[ 0:document:]"},
  });
}

TEST(Parser, Aliases) {
  const Aliases aliases{
      {"ls", "ls -l"}, {"run", "run "},         {"ping", "pong"},      {"pong", "ping"},
      {"none", ""},    {"open", "{"},           {"close", "}"},        {"if", "never"},
      {"to", "a >"},   {"two", "a\nb"},         {"via", "run"},        {"note", "#"},
      {"quote", "'a"}, {"in_", "`in_` $(in_)"}, {"doc", "<<E\n1\nE\n"}};
  expect_rows(
      {
          {"ls ls; \\ls; l\\\ns", "(list [ls -l ls] [<l>+s] [ls -l])"},
          {"run run ls ls", "[run run ls -l ls]"},
          {"via none ls; run if", "(list [run ls -l] [run never])"},
          {"ping; pong", "(list [ping] [pong])"},
          {"a=1 >f ls", "[a={1}ls -l 1:write:f]"},
          {"none\na && none\nb", "(chain [a]&&[b])"},
          {"open a; close", "[a]"},
          {"if ! ls; then a; fi", "(if (not [ls -l])[a])"},
          {"to>f", "[a 1:append:f]"},
          {"two c\nd", "[a][b c][d]"},
          {"note a\nb", "[b]"},
          {"quote b'", "[<a b>]"},
          {"in_", "[$([in_]) $([in_])]"},
          {"doc a", "[ 0:document:<1\n>][a]"},
          {"$((a $(ls)\n) )", "[$((subshell [a $([ls -l])]))]"},
          {"two\n)", "[a][b]2:1: unexpected \")\"; expected a command"},
      },
      {.aliases = &aliases});
}

TEST(Parser, Errors) {
  expect_rows({
      {"é; fi", "1:4: unexpected \"fi\"; expected a command"},
      {"if a\nthen b\n", R"(3:1: unexpected end of file; expected "fi" for the "if" on line 1)"},
      {"while a; done", R"(1:10: unexpected "done"; expected "do" for the "while" on line 1)"},
      {"\na 'b\nc", "3:2: unexpected end of file; expected ' to close the quote on line 2"},
      {"a >\nb", "1:4: unexpected newline; expected a word after \">\""},
      {"abc `;`", "1:5: unexpected \";\"; expected a command"},
  });
  expect_mentions({
      {"\"a", "the quote on line 1"},
      {"$'a", "the $' quote on line 1"},
      {"`a", "the backquote on line 1"},
      {"${a-\n", "the \"${\" on line 1"},
      {"$((1", "the \"$((\" on line 1"},
      {"$(a", "the \"$(\" on line 1"},
      {"{\na <<E\n E\n}", "the here-document on line 2 has no end"},
      {"{ }", "expected a command"},
      {"! ! a", "expected a command"},
      {"(a) b", "expected the end of the command"},
      {"{ (a) >b }", "after a redirection"},
      {"for 1 in a", "a variable's name"},
      {"for i in a | b", "or a newline"},
      {"case a in b) c; d) e", "expected \";;\" or \"esac\""},
      {"a-b() { c; }", "bad function name"},
      {"exit() { c; }", "special built-in"},
      {"a\nif b; then\r\nc; fi", "line 2 has a carriage return"},
      {"if a;\u00A0then b; fi", "line 1 has a no-break space"},
      {"a \"b\u201D\nc", "line 1 has a curly quote"},
  });
}

TEST(Parser, BashFeaturesAreNamed) {
  expect_mentions({
      {"a=(1)", "array, name=(...), is a bash feature"},
      {"local a=(1)", "array, name=(...), is a bash feature"},
      {"function f() { a; }", "\"function\" is a bash feature"},
      {"function f {\na\n}", "\"function\" on line 1 is a bash feature"},
      {"a <<<b", "<<<, is a bash feature"},
      {"a <(b)", "process substitution"},
      {"a < <(b)", "process substitution"},
      {"for ((;;))", "for ((...)), is a bash feature"},
      {"a |& b", "\"|&\" is a bash feature"},
      {"case a in b) ;;& esac", "\";;&\" is a bash feature"},
      {"[[ a =~ (b) ]]", "\"[[\" is a bash feature"},
      {"ls !(a)", "extended pattern"},
      {"select a in b; do c; done", "\"select\" on line 1 is a bash feature"},
  });
}

TEST(Parser, FilesAsPeopleSaveThem) {
  expect_rows(
      {
          {"\xEF\xBB\xBFls\n", "[ls]"},
          {"a\r\nb \\\r\nc\rd <<E\r\n1\r\nE\r\n", "[a][b c\rd 0:document:<1\n>]"},
          {"a\nb\r\n", "[a][b\r]"},
          {"\xFF\xFEl\0s\0"sv, "1:1: the file is in UTF-16; save it as UTF-8"},
          {"#!/bin/sh\ra\r",
           "1:1: the file's lines end in a carriage return (CR) alone; save it with newlines (LF)"},
          {"#\ra\nb", "[b]"},
          {"\0l\0s"sv, "1:1: the file is in UTF-16; save it as UTF-8"},
      },
      {.is_file = true});
  EXPECT_EQ(parse("a\r\n"), "[a\r]");
}

TEST(Parser, ReadsNoFurtherThanItMust) {
  Arena arena;
  LineSource source("a;\n# b\nif c <<E\nE\nthen d; fi\n");
  Parser parser(source, {.first_line = 7});
  parser.keep_text(true);
  EXPECT_EQ(parser.next(arena).command->line, 7U);
  EXPECT_EQ(source.prompts, "$");
  EXPECT_EQ(parser.next(arena).status, Status::blank);
  EXPECT_EQ(parser.last_text(), "# b\n");
  EXPECT_EQ(parser.next(arena).command->as<Conditional>().consequent->line, 11U);
  EXPECT_EQ(parser.last_text(), "if c <<E\nE\nthen d; fi\n");
  EXPECT_EQ(source.prompts, "$$$>>");
  EXPECT_EQ(parser.next(arena).status, Status::end);
  EXPECT_EQ(parser.next(arena).status, Status::end);
  EXPECT_EQ(source.prompts, "$$$>>$$");
}

TEST(Parser, KnowsWhenTheChunkIsSpent) {
  Arena arena;
  const Aliases aliases{{"two", "a\nb"}};
  TextSource source("c\ntwo\n \n# d");
  Parser parser(source, {.aliases = &aliases});
  for (const bool spent : {false, false, true}) {
    parser.next(arena);
    EXPECT_EQ(parser.chunk_is_spent(), spent);
  }
}

TEST(Parser, RecoversAtTheNextLine) {
  Arena arena;
  TextSource source("a ) b\nc >\nd\ne\n");
  Parser parser(source);
  for (const char* line : {"a ) b", "c >"}) {
    ASSERT_EQ(parser.next(arena).status, Status::error);
    EXPECT_EQ(parser.error().source_line, line);
    parser.recover();
  }
  EXPECT_EQ(outline(parser.next(arena).command), "[d]");
  parser.recover();
  EXPECT_EQ(parser.next(arena).command->line, 4U);
}

TEST(Parser, RecoversFromASourceThatThrows) {
  struct Interrupted final : Source {
    std::string_view read(bool continuation) override {
      if (continuation) throw std::bad_alloc();
      return std::exchange(line, "b\n");
    }
    std::string_view line = "<<E $((a\n";
  } source;
  Arena arena;
  Parser parser(source);
  EXPECT_THROW(parser.next(arena), std::bad_alloc);
  parser.recover();
  EXPECT_EQ(outline(parser.next(arena).command), "[b]");
}

TEST(Parser, ExpandableText) {
  Arena arena;
  TextSource prompt("'$a\" \\$\n");
  EXPECT_EQ(outline(*Parser(prompt).expandable_text(arena)), "<'>+<${a}>+<\" $\n>");
  TextSource broken("$(");
  EXPECT_EQ(Parser(broken).expandable_text(arena), nullptr);
}

TEST(Parser, NestingHasALimit) {
  for (const Row& pair : std::initializer_list<Row>{
           {"{ ", "\n}"}, {"$(", ")"}, {"${a-", "}"}, {"$((", "))"}, {"f() ", ""}}) {
    const auto nest = [&](std::size_t depth) {
      return repeat(pair.input, depth) + "a" + repeat(pair.expected, depth);
    };
    Arena arena;
    EXPECT_NE(first_command(arena, nest(1000)), nullptr) << pair.input;
    EXPECT_THAT(parse(nest(2501)), HasSubstr("the limit is 2500"));
  }
  EXPECT_THAT(parse(repeat("$((", 6) + "a" + repeat(") )", 6)), Not(HasSubstr("limit")));
  EXPECT_THAT(parse(repeat("$((", 99) + "a" + repeat(") )", 99)), HasSubstr("the limit is 6"));
}

TEST(Parser, BashNestingHasTheSameLimit) {
  struct Nest {
    std::string_view start, opener, closer, end;
  };
  for (const Nest& nest : std::initializer_list<Nest>{{"", "<(", ")", ""},
                                                      {"", "${a[", "]}", ""},
                                                      {"", "${a/b/", "}", ""},
                                                      {"", "${a:1:", "}", ""},
                                                      {"", "$[", "]", ""},
                                                      {"", "a=($(", "))", ""},
                                                      {"", "a[$(", ")]", ""},
                                                      {"", "(", " )", ""},
                                                      {"[[ ", "( ", " )", " ]]"},
                                                      {"[[ ", "! ", "", " ]]"}}) {
    const auto listing = [&](std::size_t depth) {
      const std::string text = std::string(nest.start) + repeat(nest.opener, depth) + "a" +
                               repeat(nest.closer, depth) + std::string(nest.end);
      Arena arena;
      TextSource source(text);
      Parser parser(source, {.dialect = Dialect::bash});
      const Node* command = parser.next(arena).command;
      return command != nullptr ? command_listing(*command) : parser.error().message;
    };
    EXPECT_THAT(listing(200), Not(HasSubstr("expected"))) << nest.opener;
    EXPECT_THAT(listing(200), Not(HasSubstr("limit"))) << nest.opener;
    EXPECT_THAT(listing(2501), HasSubstr("the limit is 2500")) << nest.opener;
  }
}

TEST(Parser, SkipsOnlyTheVeryLinesThatComeNext) {
  Arena arena;
  LineSource source("a\nb\nc\ndd");
  Parser parser(source);
  EXPECT_FALSE(parser.skip_text("a\nb\nx\n"));
  EXPECT_TRUE(parser.skip_text("a\nb\n"));
  EXPECT_EQ(parser.line(), 3);
  EXPECT_EQ(outline(parser.next(arena).command), "[c]");
  EXPECT_FALSE(parser.skip_text("d"));
  EXPECT_TRUE(parser.skip_text("dd"));
  EXPECT_EQ(parser.next(arena).status, Status::end);
}

TEST(Fragments, AReferenceEndsAtTheBracketThatClosesIt) {
  for (const Row& row : std::initializer_list<Row>{{"a=1", "a"},
                                                   {"a[b[1]]=]", "a[b[1]]"},
                                                   {"a[']']x", "a[']']"},
                                                   {"a[$(: ])]]", "a[$(: ])]"},
                                                   {"a[1", "a"},
                                                   {"a[\"]", "a"},
                                                   {"1a", ""}}) {
    EXPECT_EQ(row.input.substr(0, reference_length(row.input)), row.expected);
  }
}

TEST(Effects, AreFoundAtAnyDepth) {
  for (const Row& row : std::initializer_list<Row>{{"a\"$b\"", ""},
                                                   {"$a", "s"},
                                                   {"\"$@\"", "s"},
                                                   {"{a,b}", "cs"},
                                                   {"\"${a#$b}\"", "c"},
                                                   {"\"${a#${b=c}}\"", "ac"},
                                                   {"\"${a/b/$(c)}\"", "rc"},
                                                   {"\"${a[`b`]}\"", "rac"},
                                                   {"\"${a[@]}\"", "cs"},
                                                   {"\"${a:b}\"", "ac"},
                                                   {"\"${a@P}\"", "rac"},
                                                   {"\"$((1 + $(a)))\"", "rac"}}) {
    Arena arena;
    const Effects effects = effects_of(parse_words(row.input, arena).value()[0]);
    const std::string found = std::string(effects.runs_commands ? "r" : "") +
                              (effects.may_assign ? "a" : "") + (effects.computes ? "c" : "") +
                              (effects.may_split ? "s" : "");
    EXPECT_EQ(found, row.expected) << row.input;
  }
}

TEST(Parser, LengthIsNotNesting) {
  const std::size_t count = 5000;
  const std::string text = "if a; then b; " + repeat("elif a; then b; ", count) + "fi" +
                           repeat("; a | b", count) + repeat(" && " + repeat("c", 99), count);
  Arena arena;
  const Node* command = first_command(arena, text);
  ASSERT_NE(command, nullptr);
  EXPECT_EQ(to_text(*command), text);
}

TEST(Keywords, AreExactlyThoseOfPosix) {
  for (const char* word : {"!", "{", "}", "case", "do", "done", "elif", "else", "esac", "fi", "for",
                           "if", "in", "then", "until", "while"}) {
    EXPECT_EQ(spelling(find_keyword(word)), word);
  }
  for (const char* word : {"", "i", "iff", "dome", "[[", "function"})
    EXPECT_FALSE(is_keyword(word));
}

TEST(Printer, WritesOneReadableLine) {
  for (const Row& row :
       std::initializer_list<Row>{{"a=1  b \"c $d\"'e' 2>&1|f&", "a=1 b \"c ${d}e\" 2>&1 | f &"},
                                  {"while a\ndo `b` <<E\nE\ndone", "while a; do $(b) <<...; done"},
                                  {"a 'b\nc'", R"(a "b"$'\n'"c")"}}) {
    Arena arena;
    EXPECT_EQ(to_text(*first_command(arena, row.input)), row.expected);
  }
}

/// Expands C (a command) and W (a word) at random.
std::string generate(std::mt19937& random, std::string_view form, int depth) {
  static const std::vector<std::string_view> commands = {"W",
                                                         "a=W W W",
                                                         "W >W 3<&W",
                                                         ">W if",
                                                         "C; C",
                                                         "{ C & }",
                                                         "C && C",
                                                         "C || ! { C; }",
                                                         "C | C",
                                                         "( C )",
                                                         "{ C; } <W",
                                                         "if C; then C; elif C; then C; else C; fi",
                                                         "until C; do C; done",
                                                         "for i in W W; do C; done",
                                                         "case W in (W|W) C;& (esac) ;; esac",
                                                         "f() { C; }"};
  static const std::vector<std::string_view> words = {
      "a",       "WW",         "WW",         "''",     "'\n\"}'",    "\"a$b\"",    "\\$", "$b",
      "$1",      "${#b}",      "1",          "*",      "~",          "~a/",        "b=",  ":",
      "${b:-W}", "\"${b+W}\"", "\"${b%W}\"", "$( C )", "\"$( C )\"", "$((1*($b)))"};
  std::string text;
  for (const char c : form) {
    const auto& forms = c == 'C' ? commands : words;
    if (c != 'C' && c != 'W') {
      text += c;
    } else {
      text += generate(random, forms[depth > 0 ? random() % forms.size() : 0], depth - 1);
    }
  }
  return text;
}

TEST(Printer, TextParsesToTheSameTree) {
  std::mt19937 random(1);
  int checked = 0;
  for (int i = 0; i < 2000; ++i) {
    Arena arena;
    const std::string text = generate(random, "C", 4);
    const Node* command = first_command(arena, text);
    if (command == nullptr) continue;
    ASSERT_EQ(parse(to_text(*command)), outline(command)) << text << "\n" << to_text(*command);
    ++checked;
  }
  EXPECT_GT(checked, 1500);
}

}  // namespace
}  // namespace spry::syntax::test
