#include "shell/syntax/layout.hpp"

#include "base/restore.hpp"
#include "base/stack_guard.hpp"
#include "base/text.hpp"
#include "shell/syntax/keywords.hpp"
#include "shell/syntax/listing.hpp"

namespace spry::syntax {
namespace {

std::string join_words(std::span<const Word> words, std::string_view separator) {
  std::string text;
  for (const Word& word : words) {
    if (&word != words.data()) text += separator;
    text += word_listing(word);
  }
  return text;
}

/// Looks through what was not written.
const Node& as_written(const Node& node) {
  return node.kind == NodeKind::substituting && node.braces == 0 ? *node.as<Wrapper>().body : node;
}

bool is_lone_background(const Node& node) {
  return node.kind == NodeKind::background && node.braces == 0;
}

}  // namespace

std::string Layout::of_command(const Node& command, bool with_braces) {
  Layout layout;
  layout.braced(command, with_braces ? command.braces : 0);
  return std::move(layout.text_);
}

std::string Layout::of_substitution(const Node& commands) {
  Layout layout;
  layout.in_substitution_ = true;
  layout.command(commands);
  return std::move(layout.text_);
}

std::string Layout::of_function(const Node& body, bool is_exported) {
  Layout layout;
  layout.text_ = is_exported ? "() {  " : "() \n{ ";
  layout.step_ = is_exported ? 0 : layout.step_;
  layout.function_body(body, !is_exported);
  return std::move(layout.text_);
}

std::string Layout::heading(const ForLoop& node) {
  return concatenate({node.kind == NodeKind::for_loop ? "for " : "select ", node.name, " in ",
                      join_words(node.words, " ")});
}

std::string Layout::heading(const CaseClause& node) {
  return "case " + word_listing(node.subject) + " in ";
}

void Layout::braced(const Node& node, unsigned braces) {
  if (stack_is_low()) return on_fresh_stack([&] { braced(node, braces); });
  if (braces == 0) return bare(node);
  text_ += "{ ";
  if (in_function_) {
    const Restore indentation(indentation_, indentation_ + step_);
    start_line();
    braced(node, braces - 1);
  } else {
    braced(node, braces - 1);
  }
  flush_documents();
  if (in_function_) {
    start_line();
  } else {
    end_command();
    text_ += ' ';
  }
  text_ += '}';
}

void Layout::bare(const Node& node) {
  switch (node.kind) {
    case NodeKind::simple: return simple(node.as<Simple>());
    case NodeKind::sequence: return sequence(node.as<Sequence>().commands);
    case NodeKind::and_or: and_or(node.as<AndOr>()); return flush_documents();
    case NodeKind::pipeline: pipeline(node.as<Pipeline>()); return flush_documents();
    case NodeKind::negation: text_ += "! "; return command(*node.as<Wrapper>().body);
    case NodeKind::substituting: return command(*node.as<Wrapper>().body);
    case NodeKind::background: {
      const Restore lists(lists_, lists_ + 1);
      before_operator(*node.as<Wrapper>().body);
      return connect(" &");
    }
    case NodeKind::subshell:
      text_ += "( ";
      command(*node.as<Wrapper>().body);
      flush_documents();
      text_ += " )";
      return;
    case NodeKind::redirected:
      command(*node.as<Redirected>().body);
      text_ += ' ';
      return redirections(node.as<Redirected>().redirections);
    case NodeKind::conditional: return conditional(node.as<Conditional>());
    case NodeKind::loop: return loop(node.as<Loop>());
    case NodeKind::for_loop:
    case NodeKind::select_loop:
      text_ += heading(node.as<ForLoop>()) + ';';
      return do_block(*node.as<ForLoop>().body);
    case NodeKind::arithmetic_loop: return arithmetic_loop(node.as<ArithmeticLoop>());
    case NodeKind::case_clause: return case_clause(node.as<CaseClause>());
    case NodeKind::function_definition:
      text_ += concatenate({"function ", node.as<FunctionDefinition>().name, " () "});
      start_line();
      text_ += "{ ";
      return function_body(*node.as<FunctionDefinition>().body, true);
    case NodeKind::test:
      text_ += "[[ ";
      test(*node.as<TestCommand>().test);
      text_ += " ]]";
      return;
    case NodeKind::arithmetic:
      text_ += "((" + word_listing(node.as<ArithmeticCommand>().expression) + "))";
      return;
    case NodeKind::timed:
      text_ += node.as<Timed>().is_portable ? "time -p " : "time ";
      return command(*node.as<Timed>().body);
    case NodeKind::coprocess: return coprocess(node.as<Coprocess>());
  }
}

/// Holds back here-documents, which bash would put before the operator, where it cannot be read.
void Layout::before_operator(const Node& node) {
  if (node.braces == 0 && node.kind == NodeKind::pipeline) return pipeline(node.as<Pipeline>());
  if (node.braces == 0 && node.kind == NodeKind::and_or) return and_or(node.as<AndOr>());
  command(node);
}

void Layout::simple(const Simple& node) {
  if (node.redirections != nullptr && node.assignments.empty() && !node.words.empty() &&
      is_keyword(node.words[0].source(), Dialect::bash)) {
    // Only the redirections before it keep its name from being read as a keyword.
    ++lists_;
    redirections(node.redirections);
    text_ += ' ' + join_words(node.words, " ");
    if (--lists_ == 0) flush_documents();
    return;
  }
  std::string_view blank;
  for (const Assignment& assignment : node.assignments) {
    text_ += std::exchange(blank, " ");
    text_ += assignment_listing(assignment);
  }
  if (!node.words.empty()) text_ += std::exchange(blank, " ");
  text_ += join_words(node.words, " ");
  if (node.redirections == nullptr) return;
  text_ += blank;
  redirections(node.redirections);
}

void Layout::redirections(const Redirection* first) {
  after_document_ = false;
  for (const Redirection* each = first; each != nullptr; each = each->next) {
    if (each != first) text_ += ' ';
    text_ += redirection_listing(*each);
    if (each->document != nullptr) documents_.push_back(each->document);
  }
  if (lists_ == 0) flush_documents();
}

void Layout::sequence(Nodes items) {
  const Restore lists(lists_, lists_ + 1);
  for (std::size_t i = 0; i < items.size(); ++i) {
    command(*items[i]);
    if (i != 0) flush_documents();
    if (i + 1 == items.size()) break;
    if (is_lone_background(*items[i])) {
      text_ += ' ';
    } else {
      separator(in_substitution_ && items[i]->ends_line);
    }
  }
}

void Layout::separator(bool is_newline) {
  const bool has_sign = documents_.empty() && !std::exchange(after_document_, false);
  if (has_sign) text_ += is_newline ? '\n' : ';';
  flush_documents();
  if (in_function_ || (is_newline && !has_sign)) return start_line();
  if (!is_newline) text_ += ' ';
}

void Layout::and_or(const AndOr& node) {
  const Restore lists(lists_, lists_ + 1);
  before_operator(*node.links[0].command);
  for (const AndOr::Link& link : node.links.subspan(1)) {
    connect(link.after_success ? " && " : " || ");
    before_operator(*link.command);
  }
}

void Layout::pipeline(const Pipeline& node) {
  const Restore lists(lists_, lists_ + 1);
  command(*node.stages[0]);
  for (const Node* stage : node.stages.subspan(1)) {
    connect(" |");
    text_ += ' ';
    command(*stage);
  }
}

void Layout::conditional(const Conditional& node) {
  text_ += "if ";
  condition(*node.condition, " then");
  block(*node.consequent);
  if (node.otherwise != nullptr) {
    close_block("else");
    block(*node.otherwise);
  }
  close_block("fi");
}

void Layout::loop(const Loop& node) {
  text_ += node.until ? "until " : "while ";
  condition(*node.condition, " do");
  block(*node.body);
  close_block("done");
}

void Layout::arithmetic_loop(const ArithmeticLoop& node) {
  text_ += concatenate({"for ((", word_listing(node.start), "; ", word_listing(node.condition),
                        "; ", word_listing(node.step), "))"});
  do_block(*node.body);
}

void Layout::case_clause(const CaseClause& node) {
  text_ += heading(node);
  for (const CaseClause::Item& item : node.items) {
    const Restore indentation(indentation_, indentation_ + step_);
    start_line();
    if (item.patterns[0].source() == "esac") text_ += '(';
    text_ += join_words(item.patterns, " | ") + ')';
    if (item.body != nullptr) {
      block(*item.body);
    } else {
      text_ += '\n';
    }
    start_line();
    text_ += item.falls_through ? ";&" : item.tests_next ? ";;&" : ";;";
  }
  start_line();
  text_ += "esac";
}

/// bash names a simple command's too, which would be read back as a command: not in an export.
void Layout::coprocess(const Coprocess& node) {
  const Node& body = as_written(*node.body);
  const bool is_named = step_ != 0 || body.kind != NodeKind::simple || body.braces != 0;
  text_ += is_named ? "coproc " + word_listing(node.name) + ' ' : "coproc ";
  command(*node.body);
}

/// Writes from after the `{`.
void Layout::function_body(const Node& body, bool starts_line) {
  const Node& written = as_written(body);
  const bool is_redirected_group = written.kind == NodeKind::redirected && written.braces == 0 &&
                                   written.as<Redirected>().body->braces != 0;
  const Node& group = is_redirected_group ? *written.as<Redirected>().body : written;
  {
    const Restore in_function(in_function_, true);
    const Restore indentation(indentation_, starts_line ? indentation_ + step_ : 1);
    if (starts_line) start_line();
    braced(group, group.braces != 0 ? group.braces - 1U : 0);
    flush_documents();
  }
  start_line();
  text_ += is_redirected_group ? "} " : "}";
  after_document_ = false;
  if (is_redirected_group) redirections(written.as<Redirected>().redirections);
}

void Layout::test(const Test& node) {
  using enum Test::Kind;
  if (stack_is_low()) return on_fresh_stack([&] { test(node); });
  if (node.kind == unary) {
    text_ += concatenate({node.sign, " ", word_listing(node.left)});
  } else if (node.kind < negation) {
    text_ += concatenate({word_listing(node.left), " ", node.sign, " ", word_listing(node.right)});
  } else {
    text_ += node.kind == negation ? "! " : node.kind == group ? "( " : "";
    std::string_view joiner;
    for (const Test* operand : node.operands) {
      text_ += std::exchange(joiner, node.kind == all ? " && " : " || ");
      test(*operand);
    }
    if (node.kind == group) text_ += " )";
  }
}

void Layout::condition(const Node& commands, std::string_view keyword) {
  command(commands);
  flush_documents();
  end_command();
  text_ += keyword;
}

void Layout::block(const Node& body) {
  const Restore indentation(indentation_, indentation_ + step_);
  start_line();
  command(body);
  flush_documents();
}

void Layout::do_block(const Node& body) {
  start_line();
  text_ += "do";
  block(body);
  close_block("done");
}

void Layout::close_block(std::string_view keyword) {
  end_command();
  start_line();
  text_ += keyword;
}

void Layout::end_command() {
  if (!text_.ends_with('&') && !text_.ends_with('\n')) text_ += ';';
}

void Layout::start_line() {
  text_ += '\n';
  text_.append(indentation_, ' ');
}

/// Writes an operator, then the bodies that wait.
void Layout::connect(std::string_view sign) {
  text_ += sign;
  if (documents_.empty()) return;
  flush_documents();
  text_ += ' ';
}

void Layout::flush_documents() {
  if (documents_.empty()) return;
  text_ += '\n';
  for (const DocumentSource* document : documents_)
    text_ += concatenate({document->body, document->delimiter, "\n"});
  documents_.clear();
  after_document_ = true;
}

}  // namespace spry::syntax
