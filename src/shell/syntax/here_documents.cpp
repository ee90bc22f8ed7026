#include "shell/syntax/here_documents.hpp"

#include <algorithm>

#include "shell/syntax/list_marks.hpp"
#include "shell/syntax/quotations.hpp"
#include "shell/syntax/word_reader.hpp"

namespace spry::syntax {

struct HereDocuments::Document {
  Redirection* redirection;
  std::uint32_t line;
  bool strips_tabs;
  bool is_quoted = false;
  std::string_view delimiter{};
  Document* next = nullptr;
};

namespace {

void read_double_quoted_delimiter(Workspace& work, Input& input) {
  const std::uint32_t line = input.line();
  while (!input.accept('"')) {
    if (input.peek() == Input::end_of_input) return work.fail_unclosed(input, "quote", "\"", line);
    const bool escapes = input.accept('\\');
    if (escapes && !is_escapable_in_double_quotes(input.peek_raw())) {
      work.text.push('\\');
    } else {
      work.text.push(input.take());
    }
  }
}

/// Appends the text of what would be an expansion, which may hold blanks, up to its `closer`.
void read_enclosed_delimiter(Workspace& work, Input& input, char opener, char closer) {
  work.text.push(opener);
  for (int depth = 1; depth > 0 && input.peek() != '\n' && input.peek() != Input::end_of_input;) {
    const char byte = work.text.push(input.take());
    if (byte == closer) {
      --depth;
    } else if (byte == opener) {
      ++depth;
    }
  }
}

/// Appends one byte or quotation of a delimiter, with no expansion. Returns whether it was quoted.
bool read_delimiter_piece(Workspace& work, Input& input) {
  const char byte = input.take();
  if (byte == '\'') {
    read_single_quoted(work, input);
  } else if (byte == '"') {
    read_double_quoted_delimiter(work, input);
  } else if (byte == '$' && input.accept('\'')) {
    read_dollar_quoted(work, input);
  } else if (byte == '\\' && input.peek_raw() != Input::end_of_input) {
    work.text.push(input.take());
  } else if (byte == '`') {
    read_enclosed_delimiter(work, input, '`', '`');
    return false;
  } else {
    work.text.push(byte);
    if (byte == '$' && input.accept('(')) {
      read_enclosed_delimiter(work, input, '(', ')');
    } else if (byte == '$' && input.accept('{')) {
      read_enclosed_delimiter(work, input, '{', '}');
    }
    return false;
  }
  return true;
}

/// Appends the rest of the line, with its newline if it has one.
void append_line(Input& input, Buffer& body) {
  while (input.peek_raw() != Input::end_of_input) {
    body.append(input.take_until(find_any<'\n'>(input.cursor(), input.end())));
    if (input.peek_raw() == '\n') return body.push_back(input.take());
  }
}

bool is_continued(std::string_view line) {
  if (!line.ends_with("\\\n")) return false;
  line.remove_suffix(1);
  const std::size_t backslashes = line.size() - (line.find_last_not_of('\\') + 1);
  return backslashes % 2 == 1;
}

/// Gathers the lines before the delimiter. Returns false if the input ends first.
bool gather_body(Input& input, const HereDocuments::Document& document, Buffer& body) {
  for (;;) {
    // Continuations come before tabs are stripped, so those at a line's start are passed here.
    while ((document.is_quoted ? input.peek_raw() : input.peek()) == '\t' && document.strips_tabs) {
      input.skip();
    }
    if (input.peek_raw() == Input::end_of_input) return false;
    std::size_t start = body.size();
    append_line(input, body);
    std::string_view line = body.view_from(start);
    if (line.ends_with('\n')) line.remove_suffix(1);
    if (line == document.delimiter) {
      body.truncate(start);
      return true;
    }
    while (!document.is_quoted && is_continued(body.view_from(start))) {
      start = body.size();
      append_line(input, body);
    }
  }
}

/// Appends a line without its newline, and in an unquoted document without continuations.
void append_joined_line(Input& input, bool is_quoted, Buffer& body) {
  for (;;) {
    const std::size_t start = body.size();
    append_line(input, body);
    const std::string_view piece = body.view_from(start);
    const bool goes_on = !is_quoted && is_continued(piece);
    body.truncate(body.size() - (goes_on ? 2 : piece.ends_with('\n') ? 1 : 0));
    if (!goes_on) return;
  }
}

/// Passes a delimiter that has the `)` of a substitution after it.
bool accept_delimiter_before_parenthesis(Input& input, std::string_view delimiter) {
  const std::string_view line =
      between(input.cursor(), find_any<'\n'>(input.cursor(), input.end()));
  if (!line.starts_with(delimiter) || line.find(')', delimiter.size()) == std::string_view::npos) {
    return false;
  }
  input.take_until(input.cursor() + delimiter.size());
  return true;
}

/// As `gather_body`, but bash joins lines before it looks for the delimiter, and ends the last.
bool gather_bash_body(Input& input, const HereDocuments::Document& document, bool in_substitution,
                      Buffer& body, std::uint32_t& last_line) {
  const std::string_view delimiter = document.delimiter;
  const std::size_t own_tabs = std::min(delimiter.find_first_not_of('\t'), delimiter.size());
  for (;;) {
    std::size_t tabs = 0;
    for (; (document.is_quoted ? input.peek_raw() : input.peek()) == '\t' && document.strips_tabs;
         ++tabs) {
      input.skip();
    }
    if (input.peek_raw() == Input::end_of_input) return false;
    last_line = input.line();
    if (in_substitution && accept_delimiter_before_parenthesis(input, delimiter)) return false;
    const std::size_t start = body.size();
    append_joined_line(input, document.is_quoted, body);
    if (body.view_from(start) == delimiter.substr(tabs == own_tabs ? tabs : 0)) {
      body.truncate(start);
      return true;
    }
    body.push_back('\n');
  }
}

/// bash reads a body only when it expands it, so a fault in one is an error only then.
Word read_bash_body(Workspace& work, Input& text) {
  const Restore extglob(work.extglob, true);
  Word word;
  if (work.attempt([&] { word = WordReader(work, text).document(); })) {
    mark_as_document(word);
    return word;
  }
  auto* part = work.arena.make<Part>();
  set_kind(*part, PartKind::parameter, true).modifier = Modifier::invalid;
  work.set_text(*part, work.forgiven_message(), text);
  return word_of(*part);
}

/// Keeps what explains a document with no end, whose `body` began on `line`, for a later error.
void note_unended(Workspace& work, const HereDocuments::Document& document, std::string_view body,
                  std::uint32_t line) {
  constexpr std::string_view padding = " \t\r\u00A0";
  work.unended_document_line = document.line;
  work.unended_delimiter = document.delimiter;
  work.note_strays(document.delimiter, document.line);
  for (; !body.empty(); ++line) {
    const std::string_view text = body.substr(0, body.find('\n'));
    body.remove_prefix(std::min(text.size() + 1, body.size()));
    const std::size_t first = text.find_first_not_of(padding);
    if (first == std::string_view::npos) continue;
    if (text.substr(first, text.find_last_not_of(padding) + 1 - first) == document.delimiter) {
      work.padded_delimiter_line = line;
      return work.note_strays(text, line);
    }
  }
}

}  // namespace

void HereDocuments::read_delimiter(Workspace& work, Input& input, std::string_view start,
                                   Redirection& redirection, bool strips_tabs) {
  auto* document = work.arena.make<Document>(&redirection, input.line(), strips_tabs);
  work.text.append(start);
  while (!ends_word(input.peek())) document->is_quoted |= read_delimiter_piece(work, input);
  document->delimiter = work.arena.copy(work.text.text());
  work.text.truncate(0);
  (pending() ? last_->next : first_) = document;
  last_ = document;
}

void HereDocuments::adopt(HereDocuments& other) {
  if (!other.pending()) return;
  (pending() ? last_->next : first_) = std::exchange(other.first_, nullptr);
  last_ = other.last_;
}

void HereDocuments::read_bodies(Workspace& work, Input& input, bool in_substitution) {
  Buffer body;
  while (pending() && !work.failed()) {
    const Document& document = *std::exchange(first_, first_->next);
    const std::uint32_t line = input.line();
    const Input::Alias* origin = input.origin();
    body.clear();
    std::uint32_t last_line = std::max(line - 1, document.line);
    const bool ended = work.is_bash
                           ? gather_bash_body(input, document, in_substitution, body, last_line)
                           : gather_body(input, document, body);
    if (!ended && work.unended_document_line == 0) {
      note_unended(work, document, body.view(), line);
      work.unended_last_line = last_line;
    }
    Input text(body.view(), line, origin);
    Redirection& redirection = *document.redirection;
    redirection.target = document.is_quoted ? literal_word(work, input, body.view(), true)
                         : work.is_bash     ? read_bash_body(work, text)
                                            : WordReader(work, text).document();
    if (work.is_bash) {
      redirection.document = work.arena.make<DocumentSource>(
          document.delimiter,
          document.is_quoted ? redirection.target.first->text() : work.copy(body.view()),
          document.is_quoted, document.strips_tabs);
    }
  }
}

}  // namespace spry::syntax
