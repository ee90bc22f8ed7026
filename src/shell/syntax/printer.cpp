#include "shell/syntax/printer.hpp"

#include "base/stack_guard.hpp"
#include "base/text.hpp"
#include "shell/syntax/keywords.hpp"
#include "shell/syntax/listing.hpp"
#include "shell/syntax/quotations.hpp"

namespace spry::syntax {
namespace {

/// In the order of Modifier.
constexpr char modifier_spellings[][3] = {"",   "",  "-",  ":-", "=",  ":=", "?",
                                          ":?", "+", ":+", "#",  "##", "%",  "%%"};

/// How tightly a command holds together. It needs braces where a tighter one is wanted.
enum class Binding : std::uint8_t {
  list,
  list_item,
  and_or,
  negation,
  pipeline,
  command,
  compound
};

Binding binding_of(const Node& node) {
  switch (node.kind) {
    case NodeKind::sequence: return Binding::list;
    case NodeKind::background: return Binding::list_item;
    case NodeKind::and_or: return Binding::and_or;
    case NodeKind::negation: return Binding::negation;
    case NodeKind::pipeline: return Binding::pipeline;
    case NodeKind::simple:
    case NodeKind::redirected:
    case NodeKind::function_definition: return Binding::command;
    default: return Binding::compound;
  }
}

bool ends_in_ampersand(const Node& node) {
  const Node& last = node.kind == NodeKind::sequence ? *node.as<Sequence>().commands.back() : node;
  return last.kind == NodeKind::background;
}

bool starts_with_keyword(const Simple& command) {
  return command.assignments.empty() && !command.words.empty() &&
         is_keyword(command.words[0].first->text());
}

class Printer {
 public:
  std::string take() { return std::move(text_); }

  void command(const Node& node, Binding wanted) {
    if (stack_is_low()) return on_fresh_stack([&] { command(node, wanted); });
    if (binding_of(node) < wanted) {
      put("{ ");
      return list(node, "}");
    }
    switch (node.kind) {
      case NodeKind::simple: return simple(node.as<Simple>());
      case NodeKind::sequence: return sequence(node.as<Sequence>());
      case NodeKind::and_or: return and_or(node.as<AndOr>());
      case NodeKind::pipeline: return pipeline(node.as<Pipeline>());
      case NodeKind::negation: put("! "); return command(*body_of(node), Binding::pipeline);
      case NodeKind::background: command(*body_of(node), Binding::and_or); return put(" &");
      case NodeKind::subshell: return parenthesised(body_of(node));
      case NodeKind::redirected:
        command(*node.as<Redirected>().body, Binding::compound);
        return redirections(node.as<Redirected>().redirections, " ");
      case NodeKind::conditional: return conditional(node.as<Conditional>());
      case NodeKind::loop: return loop(node.as<Loop>());
      case NodeKind::for_loop: return for_loop(node.as<ForLoop>());
      case NodeKind::case_clause: return case_clause(node.as<CaseClause>());
      case NodeKind::function_definition: return function(node.as<FunctionDefinition>());
      case NodeKind::substituting: return command(*body_of(node), wanted);
      default: return put(command_listing(node));
    }
  }

 private:
  enum class Context : std::uint8_t { word, double_quotes, operand, expression };

  static const Node* body_of(const Node& node) { return node.as<Wrapper>().body; }

  [[gnu::noinline]] void put(std::string_view text) { text_ += text; }

  void list(const Node& node, std::string_view closer) {
    command(node, Binding::list);
    put(ends_in_ampersand(node) ? " " : "; ");
    put(closer);
  }

  void parenthesised(const Node* body) {
    put("(");
    const std::size_t start = text_.size();
    if (body != nullptr) command(*body, Binding::list);
    if (text_[start] == '(') text_.insert(start, " ");
    put(")");
  }

  void sequence(const Sequence& node) {
    std::string_view separator;
    for (const Node* item : node.commands) {
      put(std::exchange(separator, item->kind == NodeKind::background ? " " : "; "));
      command(*item, Binding::list_item);
    }
  }

  void and_or(const AndOr& node) {
    for (const AndOr::Link& link : node.links) {
      if (&link != node.links.data()) put(link.after_success ? " && " : " || ");
      command(*link.command, Binding::negation);
    }
  }

  void pipeline(const Pipeline& node) {
    std::string_view separator;
    for (const Node* stage : node.stages) {
      put(std::exchange(separator, " | "));
      command(*stage, Binding::command);
    }
  }

  void conditional(const Conditional& first) {
    const Node* branch = &first;
    put("if ");
    while (branch != nullptr && branch->kind == NodeKind::conditional) {
      const auto& node = branch->as<Conditional>();
      list(*node.condition, "then ");
      branch = node.otherwise;
      list(*node.consequent, branch == nullptr                       ? "fi"
                             : branch->kind == NodeKind::conditional ? "elif "
                                                                     : "else ");
    }
    if (branch != nullptr) list(*branch, "fi");
  }

  void loop(const Loop& node) {
    put(node.until ? "until " : "while ");
    list(*node.condition, "do ");
    list(*node.body, "done");
  }

  void for_loop(const ForLoop& node) {
    put("for ");
    put(node.name);
    put(node.words.empty() ? " in" : " in ");
    words(node.words, " ");
    put("; do ");
    list(*node.body, "done");
  }

  void case_clause(const CaseClause& node) {
    put("case ");
    word(node.subject);
    put(" in ");
    for (const CaseClause::Item& item : node.items) {
      put("(");
      words(item.patterns, " | ");
      put(") ");
      if (item.body != nullptr) command(*item.body, Binding::list);
      put(item.falls_through ? ";& " : item.tests_next ? ";;& " : ";; ");
    }
    put("esac");
  }

  void function(const FunctionDefinition& node) {
    put(node.name);
    put("() ");
    command(*node.body,
            node.body->kind == NodeKind::redirected ? Binding::command : Binding::compound);
  }

  void simple(const Simple& node) {
    if (starts_with_keyword(node) && node.redirections != nullptr) {
      redirections(node.redirections, "");
      put(" ");
      return words(node.words, " ");
    }
    std::string_view separator;
    for (const Assignment& assignment : node.assignments) {
      put(std::exchange(separator, " "));
      if (assignment.subscript != nullptr || assignment.array != nullptr) {
        put(assignment_listing(assignment));
        continue;
      }
      put(assignment.name);
      put(assignment.appends ? "+=" : "=");
      word(assignment.value);
    }
    if (!node.words.empty()) put(std::exchange(separator, " "));
    words(node.words, " ");
    redirections(node.redirections, separator);
  }

  void redirections(const Redirection* redirection, std::string_view separator) {
    for (; redirection != nullptr; redirection = redirection->next) {
      put(std::exchange(separator, " "));
      if (redirection->variable != nullptr || redirection->kind > RedirectionKind::here_document) {
        put(redirection_listing(*redirection));
        continue;
      }
      const std::string_view sign = spelling(redirection->kind);
      if (redirection->descriptor != (sign[0] == '<' ? 0 : 1))
        put(Decimal(redirection->descriptor));
      put(sign);
      if (redirection->kind == RedirectionKind::here_document) {
        put("...");
      } else {
        word(redirection->target);
      }
    }
  }

  void words(std::span<const Word> all, std::string_view separator) {
    for (const Word& each : all) {
      if (&each != all.data()) put(separator);
      word(each);
    }
  }

  void word(const Word& word) {
    if (word.has_source) return put(word.source());
    bool in_quotes = false;
    for (const Part& each : word.parts()) {
      if (each.quoted != in_quotes) put("\"");
      in_quotes = each.quoted;
      const bool is_empty_quotes = each.kind == PartKind::literal && each.size == 0;
      if (is_empty_quotes && &each != word.first && (&each)[-1].quoted) put("\"\"");
      part(word, each, in_quotes ? Context::double_quotes : Context::word);
      if (is_empty_quotes) put("\"");
      in_quotes &= !is_empty_quotes;
    }
    if (in_quotes) put("\"");
  }

  void quoted_parts(const Word& word, Context context) {
    for (const Part& each : word.parts()) part(word, each, context);
  }

  void part(const Word& word, const Part& part, Context context) {
    if (stack_is_low()) return on_fresh_stack([&] { this->part(word, part, context); });
    switch (part.kind) {
      case PartKind::literal: return literal(part.text(), context);
      case PartKind::tilde: put("~"); return put(part.text());
      case PartKind::parameter: return parameter(part, needs_braces(word, part));
      case PartKind::substitution: return substitution(part.body, follows_dollar(word, part));
      case PartKind::arithmetic:
        put("$((");
        quoted_parts(*part.expression, Context::expression);
        return put("))");
      default: return;  // A word with any other part is shown by its source.
    }
  }

  void literal(std::string_view text, Context context) {
    if (context == Context::word) return put(text);
    for (const char byte : text) {
      if (byte == '\n' && context == Context::double_quotes) {
        put(R"("$'\n'")");
        continue;
      }
      if (is_escapable_in_double_quotes(byte) || (byte == '}' && context == Context::operand)) {
        put("\\");
      }
      text_ += byte;
    }
  }

  static bool follows_dollar(const Word& word, const Part& part) {
    if (&part == word.first || part.quoted) return false;
    const Part& before = (&part)[-1];
    return before.kind == PartKind::literal && !before.quoted && before.text().ends_with('$');
  }

  void substitution(const Node* body, bool backquoted) {
    if (!backquoted) {
      put("$");
      return parenthesised(body);
    }
    put("`");
    for (const char byte : body != nullptr ? to_text(*body) : "") {
      if (byte == '`' || byte == '\\') put("\\");
      text_ += byte;
    }
    put("`");
  }

  static bool needs_braces(const Word& word, const Part& part) {
    if (part.modifier != Modifier::none) return true;
    if (part.parameter == Parameter::positional) return part.size > 1;
    if (&part == &word.parts().back()) return false;
    const Part& next = (&part)[1];
    return next.kind == PartKind::literal && is_name_byte(*next.bytes);
  }

  void parameter(const Part& part, bool braced) {
    if (part.modifier == Modifier::invalid) return put("${...}");
    put(!braced ? "$" : part.modifier == Modifier::length ? "${#" : "${");
    put(part.text());
    put(modifier_spellings[static_cast<std::size_t>(part.modifier)]);
    if (part.modifier >= Modifier::remove_shortest_prefix) {
      word(*part.operand);
    } else if (part.modifier > Modifier::length) {
      part.quoted ? quoted_parts(*part.operand, Context::operand) : word(*part.operand);
    }
    if (braced) put("}");
  }

  std::string text_;
};

}  // namespace

std::string to_text(const Node& command) {
  Printer printer;
  printer.command(command, Binding::list);
  return printer.take();
}

std::string_view spelling(RedirectionKind kind) {
  static constexpr char spellings[][4] = {"<",  ">",   ">|", ">>",  "<>", "<&", ">&",
                                          "<<", "<<<", "&>", "&>>", "<&", ">&"};
  return spellings[static_cast<std::size_t>(kind)];
}

}  // namespace spry::syntax
