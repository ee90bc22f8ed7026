// The part of Grammar that words its errors.

#include "base/text.hpp"
#include "shell/syntax/grammar.hpp"
#include "shell/syntax/printer.hpp"

namespace spry::syntax {
namespace {

/// In the order of TokenKind, from `semicolon`.
constexpr char operator_spellings[][4] = {";", "&",  "&&", "||",  "|", "(",
                                          ")", ";;", ";&", ";;&", "|&"};

constexpr char extended_pattern[] = "an extended pattern, such as @(a|b),";

std::string_view unquoted_text(const Part& part) {
  return part.kind == PartKind::literal && !part.quoted ? part.text() : std::string_view();
}

/// What bash would make of a `(` after `command`, if anything.
std::string_view feature_at_parenthesis(const Simple& command) {
  constexpr std::string_view array = "an array, name=(...),";
  if (command.words.empty()) {
    return !command.assignments.empty() && command.assignments.back().value.count == 0 ? array : "";
  }
  const std::string_view first = unquoted_text(command.words.front().parts().front());
  const std::string_view last = unquoted_text(command.words.back().parts().back());
  if (first == "function") return "the keyword \"function\"";
  if (first == "[[") return "\"[[\"";
  if (last.ends_with('=')) return array;
  const bool extends_pattern = !last.empty() && last.find_last_of("@?*+!") == last.size() - 1;
  return extends_pattern ? extended_pattern : "";
}

std::string blame(std::string_view keyword, std::uint32_t line) {
  if (line == 0) return {};
  return concatenate(
      {"; the keyword \"", keyword, "\" on line ", Decimal(line), bash_feature_hint});
}

}  // namespace

std::string Grammar::describe_token() const {
  constexpr std::size_t longest_shown = 40;
  std::string_view text = token().text;
  switch (token().kind) {
    case TokenKind::end: return "end of file";
    case TokenKind::newline: return "newline";
    case TokenKind::redirection: text = spelling(token().redirection); break;
    case TokenKind::word:
      if (!token().is_plain || text.size() > longest_shown || text.ends_with('\r')) return "word";
      break;
    default:
      text = operator_spellings[static_cast<std::size_t>(token().kind) -
                                static_cast<std::size_t>(TokenKind::semicolon)];
  }
  return concatenate({"\"", text, "\""});
}

void Grammar::fail_with(std::initializer_list<std::string_view> message) {
  work_.fail(input_, token().place, message);
  lexer_.stop();
}

void Grammar::fail_expecting(std::string_view expected, Opener opener) {
  if (work_.failed()) return lexer_.stop();
  std::string message = concatenate({"unexpected ", describe_token(), "; expected ", expected});
  if (!opener.text.empty()) {
    message += concatenate({" for the \"", opener.text, "\" on line ", Decimal(opener.line)});
  }
  if (at(Keyword::close_brace)) message += blame("function", work_.suspects.function);
  if (at(Keyword::do_word)) message += blame("select", work_.suspects.select);
  if (work_.suspects.double_bracket == line()) message += blame("[[", line());
  if (token().keyword >= Keyword::close_brace) work_.recall_stray();
  if (at(Keyword::none) && token().is_plain && is_keyword(token().text)) {
    message += "; a keyword after a redirection needs a \";\" before it";
  }
  // bash ends the last line itself, and finds the end of the file after it.
  const bool is_past_last_line =
      work_.is_bash && at(TokenKind::end) && !input_.ended_with_newline();
  fail_with({message});
  if (is_past_last_line) work_.blame_next_line();
}

void Grammar::fail_expecting(Keyword expected, Opener opener) {
  fail_expecting(concatenate({"\"", spelling(expected), "\""}), opener);
}

void Grammar::fail_at_extended_pattern() {
  if (!work_.is_bash) return fail_bash_feature(extended_pattern);
  fail_with(
      {"unexpected \"(\"; ", extended_pattern, " needs \"shopt -s extglob\" on an earlier line"});
}

void Grammar::fail_bash_feature(std::string_view feature) {
  if (work_.is_bash) return fail_with({"unexpected ", describe_token()});
  fail_with({"unexpected ", describe_token(), "; ", feature, bash_feature_hint});
}

void Grammar::fail_at_parenthesis(const Simple& command) {
  const std::string_view feature = feature_at_parenthesis(command);
  if (feature == extended_pattern) return fail_at_extended_pattern();
  if (!feature.empty() && !work_.is_bash) return fail_bash_feature(feature);
  fail_expecting("a word or the end of the command");
}

void Grammar::fail_at_redirection_target(RedirectionKind kind) {
  const bool is_document = kind == RedirectionKind::here_document;
  const bool at_less = at(TokenKind::redirection) && token().redirection == RedirectionKind::read;
  if (is_document && at_less) return fail_bash_feature("the here-string, <<<,");
  if (at(TokenKind::open_parenthesis) || (at(TokenKind::redirection) && input_.peek_raw() == '(')) {
    return fail_bash_feature("process substitution, <(...) or >(...),");
  }
  fail_expecting(
      concatenate({is_document ? "a delimiter" : "a word", " after \"", spelling(kind), "\""}));
}

}  // namespace spry::syntax
