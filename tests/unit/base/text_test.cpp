#include "base/text.hpp"

#include <gtest/gtest.h>

#include <limits>

#include "base/utf8.hpp"

namespace spry {
namespace {

constexpr std::int64_t lowest = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t highest = std::numeric_limits<std::int64_t>::max();

TEST(Decimal, PrintsWhatParseDecimalReads) {
  for (const std::int64_t value : {lowest, highest, std::int64_t{0}, std::int64_t{-10}}) {
    const Decimal text(value);
    EXPECT_EQ(text.view(), std::to_string(value));
    EXPECT_STREQ(text.view().data(), std::to_string(value).c_str());
    EXPECT_EQ(parse_decimal(text), value);
  }
}

TEST(ParseDecimal, RejectsOverflowAndAnythingButDigits) {
  EXPECT_EQ(parse_decimal("+007"), 7);
  for (const char* text :
       {"", "-", "+-1", " 1", "1 ", "0x1", "9223372036854775808", "-9223372036854775809"}) {
    EXPECT_EQ(parse_decimal(text), std::nullopt) << text;
  }
}

TEST(ParseCanonical, TakesOnlyTheFormThatDecimalPrints) {
  std::int64_t value = 1;
  for (const char* text : {"0", "-5", "999999999999999999"}) {
    ASSERT_TRUE(parse_canonical(text, value)) << text;
    EXPECT_EQ(Decimal(value).view(), text);
  }
  for (const char* text : {"", "-", "-0", "+1", "010", "1 ", "9999999999999999999"}) {
    EXPECT_FALSE(parse_canonical(text, value)) << text;
  }
}

TEST(Names, StartWithALetterOrUnderscore) {
  EXPECT_EQ(name_length("_a9=b"), 3);
  EXPECT_TRUE(is_name("Zz_0"));
  for (const char* text : {"", "9a", "a-b", "@", "[", "`", "{", "\xC1"}) {
    EXPECT_FALSE(is_name(text)) << text;
  }
}

TEST(ShellQuoted, ProtectsQuotes) {
  EXPECT_EQ(shell_quoted(""), "''");
  EXPECT_EQ(shell_quoted("it's $x"), R"('it'"'"'s $x')");
  EXPECT_EQ(shell_quoted("'x''"), R"(''"'"'x'"''")");
}

TEST(Utf8, DecodesTheEdgesOfEachLength) {
  const std::pair<std::string_view, char32_t> rows[] = {
      {"\x7F", 0x7F},
      {"\xC2\x80", 0x80},
      {"\xDF\xBF", 0x7FF},
      {"\xE0\xA0\x80", 0x800},
      {"\xEF\xBF\xBF", 0xFFFF},
      {"\xF0\x90\x80\x80", 0x10000},
      {"\xF4\x8F\xBF\xBF", 0x10FFFF},
  };
  for (const auto& [text, code] : rows) {
    EXPECT_EQ(utf8::decode(text).code, code);
    EXPECT_EQ(utf8::decode(text).length, text.size());
  }
}

TEST(Utf8, TakesAnInvalidSequenceByteByByte) {
  for (const std::string_view text :
       {"\x80", "\xC0\x80", "\xE0\x9F\xBF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"}) {
    EXPECT_EQ(utf8::decode(text).code, utf8::invalid_byte_base + (text[0] & 0xFF));
    EXPECT_EQ(utf8::count_characters(text), text.size());
  }
}

TEST(Utf8, SeesAHighByteAtAnyPlace) {
  const std::string plain(19, 'a');
  EXPECT_TRUE(utf8::is_ascii(plain));
  for (std::size_t place = 0; place <= plain.size(); ++place) {
    const std::string text = std::string(plain).insert(place, "é");
    EXPECT_FALSE(utf8::is_ascii(text));
    EXPECT_EQ(utf8::count_characters(text), plain.size() + 1);
  }
}

}  // namespace
}  // namespace spry
