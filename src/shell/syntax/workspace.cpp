#include "shell/syntax/workspace.hpp"

#include "base/text.hpp"
#include "shell/syntax/strays.hpp"

namespace spry::syntax {

void Workspace::fail(const Input& input, Place place,
                     std::initializer_list<std::string_view> message) {
  if (std::exchange(failed_, true)) return;
  input.locate(error_, place.at, place.line);
  error_.message = concatenate(message);
  const bool at_end = input.is_last_text() && input.cursor() == input.end();
  error_.context = at_end && context == SyntaxError::Context::substitution
                       ? SyntaxError::Context::command
                       : context;
  add_likely_causes();
}

void Workspace::warn_of_unended_document() {
  if (is_bash) {
    error_ = {unended_last_line,
              1,
              concatenate({"warning: here-document at line ", Decimal(unended_document_line),
                           " delimited by end-of-file (wanted `", unended_delimiter, "')"}),
              {}};
    return;
  }
  error_ = {padded_delimiter_line, 1, "warning: unexpected end of file", {}};
  add_likely_causes();
}

void Workspace::add_likely_causes() {
  if (unended_document_line != 0) {
    error_.message += concatenate({"; the here-document on line ", Decimal(unended_document_line),
                                   " has no end, and took the rest of the input"});
  }
  if (padded_delimiter_line != 0) {
    error_.message +=
        concatenate({"; the delimiter on line ", Decimal(padded_delimiter_line), " is not alone"});
  }
  if (stray_.description != nullptr) {
    error_.message += concatenate({"; line ", Decimal(stray_.line), " has ", stray_.description});
  }
}

void Workspace::fail_unclosed(const Input& input, std::string_view opener, std::string_view closer,
                              std::uint32_t line) {
  const std::string_view quoted = text.text();
  note_strays(quoted.substr(0, quoted.find('\n')), line);
  fail(input, {},
       {"unexpected end of file; expected ", closer, " to close the ", opener, " on line ",
        Decimal(line)});
}

void Workspace::relocate_failure(const Input& input, Place place) {
  if (error_.line == place.line && input.line() == place.line) {
    input.locate(error_, place.at, place.line);
  }
}

void Workspace::note_strays(std::string_view word, std::uint32_t line) {
  if (stray_.description != nullptr) return;
  stray_ = {describe_stray(word), line};
  if (stray_.description != nullptr) suspects.stray = stray_;
}

void Workspace::fail_too_long(const Input& input) {
  fail(input, {}, {"a word is too long (the limit is 4 GiB)"});
}

void Workspace::fail_too_deep(const Input& input) {
  fail(
      input, {},
      {"commands or expansions are nested too deeply (the limit is ", Decimal(nesting_limit), ")"});
}

}  // namespace spry::syntax
