#include <gmock/gmock.h>

#include "bench/input/data_file.hpp"
#include "bench/running/contenders.hpp"
#include "bench/support/failure.hpp"

namespace spry::bench {
namespace {

using std::operator""sv;
using testing::ElementsAre;
using testing::HasSubstr;

/// A byte at a time, so that every mark and line end is split between blocks.
DataFile read_text(std::string_view text, const ColumnFormat& format) {
  const auto next_byte = [&] {
    std::string block(text.substr(0, 1));
    text.remove_prefix(block.size());
    return block;
  };
  return read_data_file("f", next_byte, {format});
}

template <typename Action>
std::string failure_of(Action action) {
  try {
    action();
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "no failure";
}

struct Row {
  std::string_view text;
  ColumnFormat format{};
  /// Part of the note or the failure.
  std::string_view message{};
};

TEST(Input, FilesAsPeopleSaveThemGiveTheSameNumbers) {
  const Row rows[] = {
      {"1.5\n-2\n1250\n"},
      {"1.5\r\n-2\r\n1250"},
      {"1.5\r-2\r1250\r\x1A"},
      {"\xEF\xBB\xBF 1.5\n-2\n1250\n"},
      {"\xFF\xFE"
       "1\0.\0"
       "5\0\r\0\n\0\x12\x22"
       "2\0\n\0"
       "1\0"
       "2\0"
       "5\0"
       "0\0"sv},
      {"\xFE\xFF\0"
       "1\0.\0"
       "5\0\n\0-\0"
       "2\0\n\0"
       "1\0"
       "2\0"
       "5\0"
       "0"sv},
      {"\n  1.5 \n\n\t-2\xC2\xA0\n;;\n+1.25e3\n \n"},
      {"# a comment\n1.5 # another\n-2\n0x4E2\n"},
      {"\"1.5\"\n\"-2\"\n\"1250\"\n"},
      {"Timings\n\nseconds\n1.5\n-2\n1250\n", {}, "line 1: \"Timings\" was skipped"},
      {"2024 results\n1.5\n-2\n1250\n", {}, "line 1: \"2024 results\" was skipped"},
      {"2024 results\n1.5;7\n-2;7\n1250;7\n", {}, "line 1: \"2024 results\" was skipped"},
      {"1.5 cold cache\n-2\n1250\n", {}, "line 1: \"1.5 cold cache\" was read as data"},
      {"Run 3 of the test\nname time\na 1.5\nb -2\nc 1250\n", {2}, "line 1"},
      {"a 1.5\nb  -2\nc\t1250\n", {2}},
      {"name\ttime\nrun 1\t1.5\nrun 2\t-2\nrun 3\t1250\n", {2}, "heading"},
      {"longer name\t1.5\nb\t\t-2\nc\t\t1250\n", {2}},
      {"a\t1.5\t9\nb\t\t9\nc\t-2\t9\nd\t1250\t9\n", {2}, "line 2: \"b\\x09\\x099\" has nothing"},
      {"n\tt\tx\na\t\t9\nb\t1.5\t9\nc\t-2\t9\nd\t1250\t9\n", {2}, "heading"},
      {"n\tt\tx\n\t1.5\t9\n\t-2\t9\n\t1250\t9\n", {2}, "heading"},
      {"name,time\na &amp; b,1.5\nc,-2\nd,1250\n", {2}, "heading"},
      {"a 1.5\nb -2\nTotal 1250\n", {2}, "line 3: \"Total 1250\" was read as data"},
      {"n,t,x\n,s,-\na,1.5,9\nb,-2,9\nc,1250,9\n", {2}, "heading"},
      {"a ; 1.5\nb c;-2\n\"d;e\";1250\n", {2}},
      {"sep=;\na;1,500\nb;-2\nc;1250\n", {2}, "heading"},
      {"run 1,1.5,9\n\"b,c\", -2,9\nc,1250,9\n", {2}},
      {"time,run\n1.5,1\n-2,2\n1250,3\n", {}, "heading"},
      {"a,1.5,9\nb,,9\nc,-2,9\nd,1250,9\n", {2, ","}, "line 2"},
      {"a:1.5\nb|-2\nc:1250\n", {2, ":|"}},
      {"1,5\n-2\n1250\n", {}, "line 1: \"1,5\" was read with a decimal comma"},
      {"Times, in seconds\n1,5\n-2\n1250\n", {}, "heading"},
      {"1,500\n-2,0\n1250\n", {}, "decimal comma"},
      {"1,5\n-2\n1.250\n", {1, "", DecimalMark::comma}},
      {"1.5\n-2\n1,250.0\n", {1, "", DecimalMark::point}},
      {"1.5 ms\n-2ms\n1250 msec\n"},
      {"1500 ms\n-2 s\n20 min 50 s\n", {}, "f: times were converted to seconds"},
      {"real 0m1.500s\nreal -2000000µs\nreal 20m50s\n", {2}, "converted"},
      {"a,1500,ms\nb,-2,s\nc,1250,s\n", {2}, "converted"},
      {"a;1,5 s\nb;-2 s\nc;1 250 s\n", {2}, "decimal comma"},
      {"1.5\n-2\n1\u202F250\n"},
      {"1.5\n-2\n1 250\n", {1, ";"}},
      {"1.5 100\n-2 200\n1250 30\n"},
      {"1.5 s\n-2 m\n1250 l\n", {1, " "}},
  };
  for (const Row& row : rows) {
    SCOPED_TRACE(row.text);
    DataFile file;
    ASSERT_EQ(failure_of([&] { file = read_text(row.text, row.format); }), "no failure");
    EXPECT_THAT(file.sets[0].values, ElementsAre(1.5, -2, 1250));
    EXPECT_EQ(file.notes.empty(), row.message.empty());
    if (!file.notes.empty()) {
      EXPECT_THAT(file.notes[0], HasSubstr(row.message));
    }
  }
}

TEST(Input, WhatCannotBeReadSafelyIsNamed) {
  const Row rows[] = {
      {"1\r\n2\r\nthree\r\n4\r\n", {}, "f: line 3: \"three\" is not a number"},
      {"one 1\ntwo oops\nsix 3\nten 4\nend 5\n", {2}, "line 2: \"oops\" is not a number"},
      {"1\n2\n#DIV/0!\n4\n", {}, "line 3: \"#DIV/0!\" is not a number"},
      {"time\nn/a\n1\n2\n3\n", {}, "line 2: \"n/a\" is not a number"},
      {"n,t,x\na,about 1,9\nb,2,9\nc,3,9\nd,4,9\n", {2}, "line 2: \"about 1\" is not a number"},
      {"1O.5\n2\n3\n4\n", {}, "line 1: \"1O.5\" is not a number"},
      {"12abc\n2\n3\n4\n", {}, "line 1: \"12abc\" is not a number"},
      {"1\n2\n\x1B[2J\n", {}, "\"\\x1b[2J\""},
      {"nan\n1\n2\n3\n", {}, "line 1: \"nan\" is NaN or infinite"},
      {"1\n2\n-Infinity\n", {}, "line 3: \"-Infinity\" is NaN or infinite"},
      {"1\n2\n1e999\n", {}, "infinite"},
      {"1\n2\n", {}, "at least 3 data points; it has 2"},
      {"", {}, "it has 0"},
      {"a 1\nb 2\nc 3\n", {}, "line 1: \"a 1\" has no number in column 1"},
      {"1\n2\n3\n", {2}, "has no number in column 2"},
      {"1,234\n2,345\n999\n", {}, "line 1: \"1,234\" may have a decimal comma or a thousands"},
      {"1.5\n2,5\n3.5\n", {}, "line 2: \"2,5\" has a comma, and line 1 has a point"},
      {"1,234.5\n2\n3\n", {}, "thousands separators"},
      {"time,run\n1,5\n2,5\n3,5\n", {}, "line 2: \"1,5\" may have a decimal comma, or"},
      {"1,5\n2\n3\n", {1, "", DecimalMark::point}, "not a number with that decimal mark"},
      {"1\0\n\0"sv, {}, "not text"},
      {"950\n1 234\n1 100\n", {}, "line 2: \"1 234\" may be one number with a space between"},
      {"950 ms\n1.2\n3 s\n", {}, "line 2: \"1.2\" has no unit, but line 1 is in ms"},
      {"950 KB\n1.2 MB\n3 MB\n", {}, "line 2: \"1.2\" is in MB, but line 1 is in KB"},
      {"50 s\n2 m\n3 s\n", {}, "line 2: \"2\" is in m, but line 1 is in s"},
      {"1,500 ms\n2,500 ms\n3 ms\n", {}, "may have a decimal comma or a thousands"},
      {"```json\n{\n", {}, "line 2: \"{\" starts JSON"},
      {"1e308 h\n1 s\n2 s\n", {}, "too long a time"},
      {R"({"format": "1"})", {}, "must be a number without quotes, but it is the string \"1\""},
      {R"({"results": [{"command": "a"}]})", {}, "result 1: key 'times' not found"},
      {"{\"format\": 1,\n\"results\": [}", {}, "f: parse error at line 2"},
      {R"({"results": []})", {}, "not results of spry-bench"},
      {R"({"format": 2})", {}, "format 2, and this spry-bench reads format 1"},
      {R"({"format": 1, "results": []})", {}, "no result with at least 3"},
      {R"({"format": 1, "results": [{"name": "a", "operations": 0}]})", {}, "result 1: \"oper"},
      {R"({"format": 1, "results": [{"name": "a", "operations": 1, "samples": [{}]}]})",
       {},
       "'elapsed' not found"},
  };
  for (const Row& row : rows) {
    EXPECT_THAT(failure_of([&] { read_text(row.text, row.format); }), HasSubstr(row.message))
        << row.text;
  }
}

TEST(Commands, AreSplitWithAShellsQuoting) {
  EXPECT_THAT(split_words(R"( a  'b "c' "d\"\e $" f\ g '' h#~ )"),
              ElementsAre("a", "b \"c", "d\"\\e $", "f g", "", "h#~"));
  for (const char* command : {"a | b", "a >b", "a $b", "a *.c", "a ~/b", "a; b"}) {
    EXPECT_THAT(failure_of([&] { split_words(command); }), HasSubstr("--shell")) << command;
  }
  EXPECT_THAT(failure_of([] { split_words("a 'b"); }), HasSubstr("not closed"));
}

TEST(Commands, GetAShellOnlyIfTheyNeedOne) {
  for (const char* command : {"a | b", "a \"$b\"", "cd /", "A=1 exit", "A=1", "ls /de?"}) {
    EXPECT_TRUE(needs_shell(command)) << command;
  }
  for (const char* command : {"a '$b | c'", "A=1 a", "[ -d / ]", "get /no/such?query", "a \\*"}) {
    EXPECT_FALSE(needs_shell(command)) << command;
  }
}

}  // namespace
}  // namespace spry::bench
