#include "shell/pattern/regex/regex.hpp"

#include <gtest/gtest.h>
#include <regex.h>

#include <cstdlib>
#include <random>
#include <span>
#include <string>

#include "base/text.hpp"
#include "calibrate/cases/regex_generator.hpp"
#include "shell/pattern/regex/matcher.hpp"

namespace spry::regex {
namespace {

constexpr std::int64_t budget = 1'000'000;
constexpr Options extended = {.syntax = Syntax::extended};

/// The match as "START:[whole][group]...", or "none", "unknown" or "refused".
std::string outcome(const std::string& pattern, const std::string& text, Options options = {},
                    std::size_t from = 0, Need need = Need::groups) {
  const Ref<Regex> regex = compile(pattern, options);
  if (!regex) return "refused";
  Matcher matcher(budget);
  const Verdict verdict = matcher.search(*regex, text, need, from);
  if (verdict != Verdict::match) return verdict == Verdict::no_match ? "none" : "unknown";
  if (need == Need::existence) return "found";
  std::string result = std::to_string(matcher.start()) + ":";
  const int last = need == Need::groups ? std::min(regex->traits.groups, 9) : 0;
  for (int i = 0; i <= last; ++i) result += "[" + std::string(matcher.group(i)) + "]";
  return result;
}

TEST(Regex, FindsTheLeftmostLongestMatch) {
  EXPECT_EQ(outcome("a|ab|abc", "xabcd", extended), "1:[abc]");
  EXPECT_EQ(outcome("a*(ab)?", "aab", extended), "0:[aab][ab]");
  EXPECT_EQ(outcome(R"(X\(.*[^/]\)//*[^/][^/]*/*$)", "X/usr/lib//"), "0:[X/usr/lib//][/usr]");
  EXPECT_EQ(outcome(R"(\(a*\)b\1)", "aaabaa"), "1:[aabaa][aa]");
  EXPECT_EQ(outcome("x*", "abc", {}, 3), "3:[]");
  EXPECT_EQ(outcome("^a", "aa", {}, 1), "none");
}

TEST(Regex, ReadsOperatorsByTheirPlace) {
  EXPECT_EQ(outcome("*a^$b+?{|(", "*a^$b+?{|("), "0:[*a^$b+?{|(]");
  EXPECT_EQ(outcome(R"(^*\(*\))", "**"), "0:[**][*]");
  EXPECT_EQ(outcome(R"([]\-]*)", R"(]\-a)"), R"(0:[]\-])");
  EXPECT_EQ(outcome("a.*[", "ba.*[", {.syntax = Syntax::fixed}), "1:[a.*[]");
}

TEST(Regex, HonoursExtentAndCase) {
  EXPECT_EQ(outcome("b", "ab", {.extent = Extent::prefix}), "none");
  EXPECT_EQ(outcome(R"(a\|b)", "ab", {.extent = Extent::whole_text}), "none");
  EXPECT_EQ(outcome("a.", "ab_ ac", {.extent = Extent::whole_word}), "4:[ac]");
  EXPECT_EQ(outcome("x[^a]", "XAXB", {.ignore_case = true}), "2:[XB]");
}

TEST(Regex, RefusesInvalidAndDisputedPatterns) {
  for (const char* pattern :
       {"\\(", "\\)", "[a", "[b-a]", "[:alpha:]", "[[:what:]]", "[[.a.]]", "[a-c-e]", "a\\", "\\1",
        "a\\{2,1\\}", "a\\{1", "a**", "\\d", "a$)b", "\\(^a\\)*", "\\(a\\)*\\1", "a\\{256\\}"})
    EXPECT_EQ(outcome(pattern, ""), "refused") << pattern;
  for (const char* pattern : {"*a", "a{", "a)", "^*", "((ab){200}){200}"})
    EXPECT_EQ(outcome(pattern, "", extended), "refused") << pattern;
  EXPECT_EQ(outcome(std::string(99, '(') + std::string(99, ')'), "", extended), "refused");
}

TEST(Regex, RefusesReferencesThatGlibcGetsWrong) {
  for (const char* pattern :
       {R"(^(.?)(.?).?\2\1$)", R"((a*)(b)\2\1)", R"((a?)b?\1\1)", R"((a?)\1^)", R"((.?)\b(a?)\2)"})
    EXPECT_EQ(outcome(pattern, "ab", extended), "refused") << pattern;
}

TEST(Regex, SaysWhenItCannotKnow) {
  EXPECT_EQ(outcome("(a*)*", "aa", extended), "unknown");
  EXPECT_EQ(outcome("(a*)*", "aa", extended, 0, Need::bounds), "0:[aa]");
  EXPECT_EQ(outcome(R"(\w*\b(a*))", "aa", extended), "unknown");
  EXPECT_EQ(outcome("a$.b", "a\nb", extended), "unknown");
  EXPECT_EQ(outcome(R"((.*)(.*)(.*)(.*)(.*)\5[bc])", std::string(200, 'a'), extended), "unknown");
}

TEST(Regex, StaysWithinBudgetWhereBacktrackingWouldExplode) {
  const std::string text(2000, 'a');
  for (const char* pattern :
       {"(a|aa)*[bc]", "(a*)*[bc]", ".*a.*a.*a.*a.*[bc]", "(a?){30}a{30}[bc]"})
    EXPECT_EQ(outcome(pattern, text, extended), "none") << pattern;
}

TEST(Regex, ReportsItsUseOfTheLocale) {
  EXPECT_EQ(compile("[ab].[[:alpha:]]", {})->traits.locale_use, LocaleUse::none);
  EXPECT_EQ(compile("[a-z0-9]", {})->traits.locale_use, LocaleUse::alphabet);
  EXPECT_EQ(compile("[A-z][^a]", {})->traits.locale_use, LocaleUse::collation);
}

TEST(Regex, CachesByPatternAndOptionsAndForgets) {
  const Ref<Regex> first = compile_cached("a+", {});
  EXPECT_EQ(compile_cached("a+", {}).get(), first.get());
  EXPECT_NE(compile_cached("a+", extended).get(), first.get());
  for (int i = 0; i < 2000; ++i) compile_cached(std::to_string(i), {});
  EXPECT_FALSE(first->is_shared());
}

std::string random_text(std::mt19937& random, std::string_view alphabet, std::size_t longest) {
  std::string text(random() % (longest + 1), ' ');
  for (char& byte : text) byte = alphabet[random() % alphabet.size()];
  return text;
}

TEST(Regex, FindsLiteralsAsTheStandardLibraryDoes) {
  std::mt19937 random(1);
  for (int i = 0; i < 20000; ++i) {
    const std::string text = random_text(random, "aab\xFF", 70);
    const std::string literal = random_text(random, "ab\xFF", 4);
    const std::size_t from = random() % (text.size() + 1);
    ASSERT_EQ(find_text(text, literal, from), text.find(literal, from)) << text << " " << literal;
  }
}

#ifdef __GLIBC__

std::string glibc_outcome(const regex_t& regex, const std::string& text, std::size_t from,
                          Need need) {
  regmatch_t groups[10] = {{static_cast<regoff_t>(from), static_cast<regoff_t>(text.size())}};
  // Asked for the groups of some patterns, glibc never returns.
  if (regexec(&regex, text.c_str(), need == Need::groups ? 10 : 1, groups, REG_STARTEND) != 0)
    return "none";
  if (need == Need::existence) return "found";
  std::string result = std::to_string(groups[0].rm_so) + ":";
  const std::size_t last = need == Need::groups ? std::min<std::size_t>(regex.re_nsub, 9) : 0;
  for (const auto [start, end] : std::span(groups, last + 1))
    result += "[" + (start < 0 ? "" : text.substr(start, end - start)) + "]";
  return result;
}

/// Returns the share of searches that the engine answered.
double compare_with_glibc(bool wild) {
  const char* scale = std::getenv("SPRY_TEST_SCALE");
  const int patterns = 1500 * (scale == nullptr ? 1 : std::stoi(scale));
  constexpr int texts = 9;
  std::mt19937 random(wild ? 2 : 3);
  int answered = 0;
  for (int i = 0; i < patterns; ++i) {
    const bool is_extended = i % 2 == 0;
    const Options options = {.syntax = is_extended ? Syntax::extended : Syntax::basic,
                             .ignore_case = i % 7 == 0};
    const std::string pattern = testing::PatternGenerator(random(), is_extended, wild).pattern();
    if (pattern.size() > 60 || !compile(pattern, options)) continue;  // glibc can take minutes.
    regex_t theirs;
    const int flags = (is_extended ? REG_EXTENDED : 0) | (options.ignore_case ? REG_ICASE : 0);
    if (regcomp(&theirs, pattern.c_str(), flags) != 0) {
      ADD_FAILURE() << "accepted " << pattern;
      continue;
    }
    for (int j = 0; j < texts; ++j) {
      const std::string text = random_text(random, j < 4 ? "aab" : "aaabbbc .A\n", 10);
      const std::size_t from = j % 4 == 3 ? random() % (text.size() + 1) : 0;
      const Need need = j == 0 ? Need::existence : j == 5 ? Need::bounds : Need::groups;
      const std::string ours = outcome(pattern, text, options, from, need);
      if (ours == "unknown") continue;
      ++answered;
      EXPECT_EQ(ours, glibc_outcome(theirs, text, from, need))
          << "/" << pattern << "/ on " << ::testing::PrintToString(text) << " from " << from;
    }
    regfree(&theirs);
  }
  return static_cast<double>(answered) / (patterns * texts);
}

/// Strings random pieces together, so that many of the patterns are invalid.
void compare_with_regcomp(std::initializer_list<const char*> pieces, std::string_view alphabet) {
  std::mt19937 random(4);
  for (int i = 0; i < 1500; ++i) {
    std::string pattern;
    for (auto count = 1 + random() % 7; count > 0; --count)
      pattern += pieces.begin()[random() % pieces.size()];
    const Options options = {.syntax = Syntax::extended, .as_regcomp = true};
    regex_t theirs;
    const bool is_valid = regcomp(&theirs, pattern.c_str(), REG_EXTENDED) == 0;
    EXPECT_EQ(static_cast<bool>(compile(pattern, options)), is_valid) << pattern;
    if (!is_valid) continue;
    for (int j = 0; j < 4; ++j) {
      const std::string text = random_text(random, alphabet, 5);
      EXPECT_EQ(outcome(pattern, text, options), glibc_outcome(theirs, text, 0, Need::groups))
          << "/" << pattern << "/ on " << text;
    }
    regfree(&theirs);
  }
}

TEST(Regex, AsRegcompAnswersAsGlibcDoes) {
  compare_with_regcomp({"a", "a", "b", ".", "*", "+", "?", "(", "(", ")", ")", "|", "{1,2}", "{0}",
                        "{,1}", "[^a]", "^", "$"},
                       "aab");
  compare_with_regcomp({"a", "b", "{", "}", "1", ",", "[", "[", "]", "]", "-", "^", "[:alpha:]",
                        "[.a.]", "[=a=]", "\\", ")", ":"},
                       "ab-]}:)");
}

TEST(Regex, AgreesWithGlibcOnOrdinaryPatterns) { EXPECT_GT(compare_with_glibc(false), 0.85); }
TEST(Regex, AgreesWithGlibcOrDeclinesOnWildPatterns) { EXPECT_GT(compare_with_glibc(true), 0.5); }

#endif

}  // namespace
}  // namespace spry::regex
