#include "shell/pattern/glob.hpp"

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "base/utf8.hpp"

namespace spry::pattern {
namespace {

bool matches(std::string_view pattern, std::string_view text, bool utf8 = true) {
  Arena arena;
  return Glob::compile(arena, pattern, utf8)->matches(text);
}

TEST(Glob, Brackets) {
  struct Row {
    const char* pattern;
    const char* matched;
    const char* unmatched;
  };
  for (const Row& row : std::initializer_list<Row>{
           {"[]a]", "]", "b"},         {"[!]]", "a", "]"},         {"[^a]", "^", "é"},
           {"[a-]", "-", "b"},         {"[a\\-c]", "-", "b"},      {"[\\!a]", "!", "b"},
           {"[a\\]]", "]", "\\"},      {"[0-z]", "A", "{"},        {"[!z-a]", "m", ""},
           {"[à-ï]", "é", "ñ"},        {"[[.-.]-0]", "/", "1"},    {"[[.].]]", "]", "."},
           {"[[=a=]]", "a", "="},      {"[[:alpha:]]", "é", "€"},  {"[![:upper:]]", "é", "É"},
           {"[[:punct:]1]", "_", "2"}, {"[[:space:]]", "\n", "a"}, {"[[:cntrl:]]", "\x7F", " "},
           {"[[:none:]a]", "a", "n"},  {"[a", "[a", "a"},          {"[]", "[]", "]"},
           {"[[:a:]", "[a", "a"},      {"[\xFF]", "\xFF", "\xFE"}, {"a\\", "a\\", "a"}}) {
    EXPECT_TRUE(matches(row.pattern, row.matched)) << row.pattern;
    EXPECT_FALSE(matches(row.pattern, row.unmatched)) << row.pattern;
  }
  EXPECT_TRUE(matches("[é][é]", "é", false));
  EXPECT_FALSE(matches("[[:alpha:]]*", "é", false));
}

TEST(Glob, LiteralsAndDots) {
  Arena arena;
  const auto compile = [&](std::string_view text) { return Glob::compile(arena, text, true); };
  EXPECT_TRUE(compile("a\\*[\xFF")->is_literal());
  EXPECT_EQ(compile("a\\*[\xFF")->literal(), "a*[\xFF");
  EXPECT_FALSE(compile("[a]")->is_literal());
  EXPECT_TRUE(compile("\\.*")->starts_with_literal_dot());
  for (const char* text : {"", "[.]", "*.", "?"}) {
    EXPECT_FALSE(compile(text)->starts_with_literal_dot()) << text;
  }
}

TEST(Glob, QuotedTextMatchesOnlyItself) {
  for (const std::string text : {"!a-c", "^*?\\", "a]", "[:alpha:]"}) {
    Buffer quoted;
    append_quoted(quoted, text);
    const std::string pattern(quoted.view());
    EXPECT_TRUE(matches(pattern, text));
    for (char byte = 1; byte < 127; ++byte) {
      EXPECT_EQ(matches("[" + pattern + "]", {&byte, 1}), text.find(byte) != std::string::npos);
    }
  }
}

TEST(Glob, ManyStarsAndLongLiterals) {
  std::string stars;
  for (int i = 0; i < 100; ++i) stars += "*a";
  EXPECT_FALSE(matches(stars + "*b*", std::string(10'000, 'a')));

  Arena arena;
  const std::string piece = std::string(40, 'a') + "b";
  const std::string text = "aa" + piece + "c" + piece + "d";
  EXPECT_EQ(Glob::compile(arena, "*" + piece, true)->shortest_prefix(text), 43U);
  EXPECT_EQ(Glob::compile(arena, piece + "*", true)->shortest_suffix(text), 42U);
  EXPECT_TRUE(matches("aa" + piece + "*", text));
  EXPECT_FALSE(matches("*" + piece + "e*", text));
}

/// A piece of a pattern, with the characters that it accepts; a star has no test.
struct Piece {
  std::string_view text;
  std::function<bool(std::string_view)> accepts;
};

using Characters = std::span<const std::string_view>;

bool reference(std::span<const Piece> pieces, Characters text) {
  if (pieces.empty()) return text.empty();
  if (!pieces[0].accepts) {
    return reference(pieces.subspan(1), text) ||
           (!text.empty() && reference(pieces, text.subspan(1)));
  }
  return !text.empty() && pieces[0].accepts(text[0]) &&
         reference(pieces.subspan(1), text.subspan(1));
}

/// The lengths of the shortest and the longest match at one end.
std::pair<std::size_t, std::size_t> reference_affixes(std::span<const Piece> pieces,
                                                      Characters text, bool prefix) {
  std::pair lengths(Glob::none, Glob::none);
  for (std::size_t count = 0; count <= text.size(); ++count) {
    const Characters affix = prefix ? text.first(count) : text.last(count);
    if (!reference(pieces, affix)) continue;
    lengths.second = 0;
    for (const std::string_view character : affix) lengths.second += character.size();
    lengths.first = std::min(lengths.first, lengths.second);
  }
  return lengths;
}

std::vector<Piece> pieces_for(bool utf8) {
  const auto is = [](std::string_view wanted) { return [=](auto c) { return c == wanted; }; };
  std::vector<Piece> pieces = {{"*", {}},
                               {"*", {}},
                               {"*", {}},
                               {"?", [](auto) { return true; }},
                               {"a", is("a")},
                               {"b", is("b")},
                               {"\\*", is("*")},
                               {"\xA9", is("\xA9")},
                               {"[a-b]", [](auto c) { return c == "a" || c == "b"; }},
                               {"[!a]", [](auto c) { return c != "a"; }}};
  if (utf8)
    pieces.insert(pieces.end(), {{"é", is("é")}, {"[!é]", [](auto c) { return c != "é"; }}});
  return pieces;
}

std::array<std::size_t, 6> answers(const Glob& glob, std::string_view text) {
  const Glob::Match found = glob.find(text);
  return {glob.shortest_prefix(text),
          glob.longest_prefix(text),
          glob.shortest_suffix(text),
          glob.longest_suffix(text),
          found.start,
          found.start == Glob::none ? 0 : found.size};
}

/// A pattern, and a test of its meaning that tries every division of the text.
struct Grouped {
  std::string text;
  std::function<bool(std::string_view)> accepts;
};

bool divides(const Grouped& first, const std::function<bool(std::string_view)>& rest,
             std::string_view text, std::size_t least) {
  for (std::size_t size = least; size <= text.size(); ++size) {
    if (first.accepts(text.substr(0, size)) && rest(text.substr(size))) return true;
  }
  return false;
}

bool repeats(const Grouped& body, std::string_view text) {
  return text.empty() || divides(
                             body, [&](auto rest) { return repeats(body, rest); }, text, 1);
}

Grouped random_groups(std::mt19937& random, int depth) {
  const auto choice = random() % (depth == 0 ? 4 : 12);
  if (choice < 3)
    return {std::string(1, "ab?"[choice]),
            [=](auto t) { return t.size() == 1 && (choice == 2 || t[0] == "ab"[choice]); }};
  if (choice == 3) return {"*", [](auto) { return true; }};
  const Grouped x = random_groups(random, depth - 1);
  const Grouped y = random_groups(random, depth - 1);
  const Grouped either{"(" + x.text + "|" + y.text + ")",
                       [=](auto t) { return x.accepts(t) || y.accepts(t); }};
  switch (choice) {
    case 4: return {"@" + either.text, either.accepts};
    case 5: return {"?" + either.text, [=](auto t) { return t.empty() || either.accepts(t); }};
    case 6: return {"*" + either.text, [=](auto t) { return repeats(either, t); }};
    case 7:
      return {"+(" + x.text + ")",
              [=](auto t) { return t.empty() ? x.accepts(t) : repeats(x, t); }};
    case 8:
    case 9: return {"!(" + x.text + ")", [=](auto t) { return !x.accepts(t); }};
    default: return {x.text + y.text, [=](auto t) { return divides(x, y.accepts, t, 0); }};
  }
}

TEST(Glob, GroupsAgreeWithTheirDefinitions) {
  std::mt19937 random(2);
  for (int round = 0; round < 1000; ++round) {
    const Grouped pattern = random_groups(random, 4);
    std::string text;
    for (auto count = random() % 6; count > 0; --count) text += "ab"[random() % 2];
    Arena arena;
    const Glob& glob = *Glob::compile(arena, pattern.text, {.extended = true});
    for (std::size_t size = 0; size <= text.size(); ++size) {
      const std::string part = text.substr(0, size);
      ASSERT_EQ(glob.matches(part), pattern.accepts(part)) << pattern.text << " on " << part;
      ASSERT_EQ(glob.longest_suffix(part) == size, glob.matches(part))
          << pattern.text << " on " << part;
    }
  }
}

TEST(Glob, AgreesWithANaiveMatcher) {
  constexpr const char* letters[] = {"a", "a", "b", "*", "é", "😀", "\xA9", "\xC3"};
  std::mt19937 random(1);
  for (const bool utf8 : {false, true}) {
    const std::vector<Piece> choices = pieces_for(utf8);
    for (int round = 0; round < 5000; ++round) {
      std::vector<Piece> pieces(random() % 6);
      std::string pattern;
      for (Piece& piece : pieces) pattern += (piece = choices[random() % choices.size()]).text;
      std::string text;
      for (auto count = random() % 9; count > 0; --count) text += letters[random() % 8];
      std::vector<std::string_view> characters;
      for (std::string_view rest = text; !rest.empty();
           rest.remove_prefix(characters.back().size())) {
        characters.push_back(rest.substr(0, utf8 ? utf8::decode(rest).length : 1));
      }

      Arena arena;
      const Glob& glob = *Glob::compile(arena, pattern, utf8);
      SCOPED_TRACE(testing::Message() << pattern << " on " << text << ", utf8 " << utf8);
      ASSERT_EQ(glob.matches(text), reference(pieces, characters));
      const Glob& grouped =
          *Glob::compile(arena, "@(" + pattern + ")", {.utf8 = utf8, .extended = true});
      ASSERT_EQ(answers(glob, text), answers(grouped, text));
      ASSERT_EQ(std::pair(glob.shortest_prefix(text), glob.longest_prefix(text)),
                reference_affixes(pieces, characters, true));
      ASSERT_EQ(std::pair(glob.shortest_suffix(text), glob.longest_suffix(text)),
                reference_affixes(pieces, characters, false));
    }
  }
}

}  // namespace
}  // namespace spry::pattern
