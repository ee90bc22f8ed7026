#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "shell/syntax/parser.hpp"

/// Helpers that show a tree's exact structure as text.
namespace spry::syntax::test {

/// Parts are joined by `+`, and a quoted one stands in `<>`. A word that may glob ends in `%`,
/// and one that looks like an assignment in `@`.
inline std::string outline(const Word& word);
inline std::string outline(const Node* node);

template <typename Items, typename Show>
std::string join(const Items& items, const char* separator, Show show) {
  std::string text;
  for (const auto& item : items) text += (&item == &items[0] ? "" : separator) + show(item);
  return text;
}

inline std::string outline_parameter(const Part& part) {
  constexpr const char* modifiers[] = {"",     " length", " - ",  " :- ", " = ",  " := ", " ? ",
                                       " :? ", " + ",     " :+ ", " # ",  " ## ", " % ",  " %% "};
  constexpr const char* specials[] = {"at", "star", "count", "status", "pid", "job", "options"};
  if (part.modifier == Modifier::invalid) return "${invalid}";
  std::string text = "${";
  if (part.parameter == Parameter::named) {
    text += part.text();
  } else if (part.parameter == Parameter::positional) {
    text += "argument " + std::to_string(part.index);
  } else {
    text += specials[static_cast<int>(part.parameter) - static_cast<int>(Parameter::at)];
  }
  text += modifiers[static_cast<int>(part.modifier)];
  return text + (part.modifier > Modifier::length ? outline(*part.operand) : "") + "}";
}

inline std::string outline(const Part& part) {
  std::string text = part.bytes;
  if (part.kind == PartKind::tilde) text = "home(" + text + ")";
  if (part.kind == PartKind::parameter) text = outline_parameter(part);
  if (part.kind == PartKind::substitution) text = "$(" + outline(part.body) + ")";
  if (part.kind == PartKind::arithmetic) text = "sum(" + outline(*part.expression) + ")";
  return part.quoted ? "<" + text + ">" : text;
}

inline std::string outline(const Word& word) {
  return join(word.parts(), "+", [](const Part& part) { return outline(part); }) +
         (word.may_glob ? "%" : "") + (word.is_assignment ? "@" : "");
}

inline std::string outline(std::span<const Word> words) {
  return join(words, " ", [](const Word& word) { return outline(word); });
}

inline std::string outline(Nodes nodes) {
  return join(nodes, " ", [](const Node* node) { return outline(node); });
}

inline std::string outline(const Redirection* first) {
  constexpr const char* kinds[] = {"read", "write",   "clobber",  "append",
                                   "both", "copy-in", "copy-out", "document"};
  std::string text;
  for (const Redirection* each = first; each != nullptr; each = each->next) {
    text += " " + std::to_string(each->descriptor) + ":" + kinds[static_cast<int>(each->kind)];
    text += ":" + outline(each->target);
  }
  return text;
}

inline std::string outline(const Simple& simple) {
  std::string text = "[";
  for (const Assignment& each : simple.assignments) {
    text += std::string(each.name) + (each.appends ? "+={" : "={") + outline(each.value) + "}";
  }
  return text + outline(simple.words) + outline(simple.redirections) + "]";
}

inline std::string outline_compound(const Node& node) {
  const auto link = [](const AndOr::Link& each) {
    return (each.after_success ? "&&" : "||") + outline(each.command);
  };
  const auto item = [](const CaseClause::Item& each) {
    return outline(each.patterns) + ")" + outline(each.body) + (each.falls_through ? ";&" : ";;");
  };
  switch (node.kind) {
    case NodeKind::sequence: return "list " + outline(node.as<Sequence>().commands);
    case NodeKind::and_or: return "chain " + join(node.as<AndOr>().links, "", link).substr(2);
    case NodeKind::pipeline: return "pipe " + outline(node.as<Pipeline>().stages);
    case NodeKind::negation: return "not " + outline(node.as<Wrapper>().body);
    case NodeKind::background: return "background " + outline(node.as<Wrapper>().body);
    case NodeKind::subshell: return "subshell " + outline(node.as<Wrapper>().body);
    case NodeKind::redirected:
      return outline(node.as<Redirected>().body) + outline(node.as<Redirected>().redirections);
    case NodeKind::conditional: {
      const auto& it = node.as<Conditional>();
      return "if " + outline(it.condition) + outline(it.consequent) + outline(it.otherwise);
    }
    case NodeKind::loop: {
      const auto& it = node.as<Loop>();
      return (it.until ? "until " : "while ") + outline(it.condition) + outline(it.body);
    }
    case NodeKind::for_loop: {
      const auto& it = node.as<ForLoop>();
      return "for " + std::string(it.name) + " in " + outline(it.words) + outline(it.body);
    }
    case NodeKind::case_clause: {
      const auto& it = node.as<CaseClause>();
      return "case " + outline(it.subject) + " in " + join(it.items, " ", item);
    }
    default: {
      const auto& it = node.as<FunctionDefinition>();
      return "function " + std::string(it.name) + outline(it.body);
    }
  }
}

inline std::string outline(const Node* node) {
  if (node == nullptr) return "";
  if (node->kind == NodeKind::simple) return outline(node->as<Simple>());
  return "(" + outline_compound(*node) + ")";
}

/// Gives one line at a time, each in fresh memory so that a stale pointer is caught.
class LineSource final : public Source {
 public:
  explicit LineSource(std::string_view text) : rest_(text) {}

  std::string_view read(bool continuation) override {
    prompts += continuation ? '>' : '$';
    const std::string_view line = rest_.substr(0, std::min(rest_.find('\n'), rest_.size()) + 1);
    rest_.remove_prefix(line.size());
    line_ = std::vector<char>(line.begin(), line.end());
    return {line_.data(), line_.size()};
  }

  std::string prompts;

 private:
  std::string_view rest_;
  std::vector<char> line_;
};

class Aliases final : public AliasLookup {
 public:
  Aliases(std::initializer_list<std::pair<const std::string_view, std::string_view>> table)
      : table_(table) {}

  bool any() const override { return !table_.empty(); }
  std::optional<std::string_view> find(std::string_view name) const override {
    const auto found = table_.find(name);
    return found == table_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  std::map<std::string_view, std::string_view> table_;
};

/// Each command's outline, then `line:column: message` if there is an error.
inline std::string outline_all(Source& source, ParserOptions options = {}) {
  Arena arena;
  Parser parser(source, options);
  for (std::string text;;) {
    const Parser::Result result = parser.next(arena);
    if (result.status == Parser::Status::end) return text;
    if (result.status == Parser::Status::error) {
      const SyntaxError& error = parser.error();
      return text + std::to_string(error.line) + ":" + std::to_string(error.column) + ": " +
             error.message;
    }
    text += outline(result.command);
  }
}

}  // namespace spry::syntax::test
