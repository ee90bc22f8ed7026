#include "shell/pattern/regex/parser.hpp"

#include "base/stack_guard.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace spry::regex {
namespace {

struct Limits {
  std::size_t length;
  int nesting;
  int count;
};

constexpr Limits cautious_limits = {8192, 24, 255};
constexpr Limits regcomp_limits = {longest_pattern, deepest_nesting, 32767};

using Kind = Node::Kind;

/// After the first failure it acts as if the pattern had ended.
class Parser {
 public:
  Parser(std::string_view pattern, Options options, const Limits& limits, bool& is_too_large)
      : rest_(pattern), options_(options), limits_(limits), is_too_large_(is_too_large) {
    tree_.nodes.reserve(pattern.size() + 2);
    if (options.ignore_case) tree_.traits.locale_use = LocaleUse::alphabet;
    tree_.traits.reads_characters = options.ignore_case || !utf8::is_ascii(pattern);
  }

  std::optional<Tree> run() {
    tree_.root = alternatives(0);
    if (failed_ || !rest_.empty()) return std::nullopt;
    return std::move(tree_);
  }

 private:
  bool is_basic() const { return options_.syntax == Syntax::basic; }
  Node& node(NodeIndex index) { return tree_.nodes[index]; }

  NodeIndex add(Node added) {
    tree_.nodes.push_back(added);
    return static_cast<NodeIndex>(tree_.nodes.size() - 1);
  }

  NodeIndex fail() {
    failed_ = true;
    rest_ = {};
    return add({.kind = Kind::sequence});
  }

  bool is_too_deep(int depth) {
    is_too_large_ |= depth > limits_.nesting || stack_is_low();
    return is_too_large_;
  }

  char take() {
    const char byte = rest_.front();
    rest_.remove_prefix(1);
    return byte;
  }

  bool skip(char byte) {
    if (!rest_.starts_with(byte)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  /// Whether one of ( ) | { } + ? comes next, which the basic syntax writes after a backslash.
  bool at_operator(char symbol) const {
    if (is_basic()) return rest_.size() > 1 && rest_[0] == '\\' && rest_[1] == symbol;
    return options_.syntax == Syntax::extended && rest_.starts_with(symbol);
  }

  bool skip_operator(char symbol) {
    if (!at_operator(symbol)) return false;
    rest_.remove_prefix(is_basic() ? 2 : 1);
    return true;
  }

  bool at_branch_end() const {
    return rest_.empty() || at_operator('|') ||
           (at_operator(')') && (depth_ > 0 || !options_.as_regcomp));
  }

  bool at_quantifier() const {
    return rest_.starts_with('*') || at_operator('+') || at_operator('?') || at_operator('{');
  }

  void append_child(NodeIndex parent, NodeIndex& last, NodeIndex child) {
    (last == no_node ? node(parent).child : node(last).sibling) = child;
    last = child;
  }

  NodeIndex alternatives(int number) {
    const NodeIndex group = add({.kind = Kind::group});
    if (number < static_cast<int>(kept_groups) || options_.as_regcomp)
      node(group).value = static_cast<std::uint16_t>(number);
    NodeIndex last = no_node;
    const unsigned closed_before = closed_groups_;
    unsigned closed_in_any = 0;
    do {
      closed_groups_ = closed_before;  // No branch may refer to the groups of another.
      append_child(group, last, branch());
      node(group).nullable |= node(last).nullable;
      closed_in_any |= closed_groups_;
    } while (skip_operator('|'));
    closed_groups_ = closed_in_any;
    return group;
  }

  NodeIndex branch() {
    const NodeIndex sequence = add({.kind = Kind::sequence, .nullable = true});
    NodeIndex last = no_node;
    if (is_basic() && skip('^')) append_child(sequence, last, assertion(Assertion::text_start));
    for (bool is_first = true; !at_branch_end(); is_first = false) {
      append_child(sequence, last, piece(is_first));
      node(sequence).nullable &= node(last).nullable;
    }
    return sequence;
  }

  NodeIndex piece(bool is_first) {
    if (options_.syntax == Syntax::fixed) return literal(take());
    NodeIndex body = is_first && is_basic() && skip('*') ? literal('*') : atom();
    if (!options_.as_regcomp) return at_quantifier() ? repetition(body) : body;
    for (int depth = depth_; at_quantifier(); ++depth) {
      body = node(body).kind == Kind::assertion || is_too_deep(depth) ? fail() : repetition(body);
    }
    return body;
  }

  NodeIndex repetition(NodeIndex body) {
    Node repeat{.kind = Kind::repeat, .most = unbounded, .child = body};
    if (skip_operator('+')) {
      repeat.least = 1;
    } else if (skip_operator('?')) {
      repeat.most = 1;
    } else if (!skip('*') && !interval(repeat)) {
      return fail();
    }
    repeat.nullable = repeat.least == 0 || node(body).nullable;
    return add(repeat);
  }

  bool interval(Node& repeat) {
    skip_operator('{');
    const std::optional<std::uint16_t> least = count();
    if (!least && !(options_.as_regcomp && rest_.starts_with(','))) return false;
    repeat.least = least.value_or(0);
    repeat.most = skip(',') ? count().value_or(unbounded) : repeat.least;
    return skip_operator('}') && repeat.least <= repeat.most &&
           (repeat.most > 0 || options_.as_regcomp);
  }

  std::optional<std::uint16_t> count() {
    if (rest_.empty() || !is_digit(rest_.front())) return std::nullopt;
    int value = 0;
    while (!rest_.empty() && is_digit(rest_.front())) {
      value = value * 10 + (take() - '0');
      if (value > limits_.count) fail();
    }
    return static_cast<std::uint16_t>(value);
  }

  NodeIndex atom() {
    if (at_quantifier()) return fail();
    if (skip_operator('(')) return group();
    if (rest_.front() == '[') return bracket();
    switch (const char byte = take()) {
      case '.': return any_character();
      case '\\': return rest_.empty() ? fail() : escape(take());
      case '^': return is_basic() ? literal(byte) : assertion(Assertion::text_start);
      case '$':
        if (!is_basic() || at_branch_end()) return assertion(Assertion::text_end);
        // GNU's two matchers disagree on whether this one is an anchor.
        return rest_.starts_with(')') || rest_.starts_with('|') ? fail() : literal(byte);
      default: return literal(byte);
    }
  }

  NodeIndex group() {
    if (is_too_deep(++depth_)) return fail();
    const NodeIndex result = alternatives(++tree_.traits.groups);
    --depth_;
    if (node(result).value < kept_groups) closed_groups_ |= 1U << node(result).value;
    return skip_operator(')') ? result : fail();
  }

  NodeIndex escape(char byte) {
    switch (byte) {
      case '<': return assertion(Assertion::word_start);
      case '>': return assertion(Assertion::word_end);
      case 'b': return assertion(Assertion::word_edge);
      case 'B': return options_.as_regcomp ? assertion(Assertion::no_word_edge) : fail();
      case 'w': return listed("[:alnum:]_");
      case 'W': return listed("^[:alnum:]_");
      case 's': return listed("[:space:]");
      case 'S': return listed("^[:space:]");
      case '`': return assertion(Assertion::text_start);
      case '\'': return assertion(Assertion::text_end);
      default: break;
    }
    if (byte >= '1' && byte <= '9') return back_reference(static_cast<std::uint8_t>(byte - '0'));
    if (options_.as_regcomp) return literal(byte);
    if (is_letter(byte) || byte == '0' || (is_basic() && byte == '}')) return fail();
    const std::string_view special = is_basic() ? "$*.[\\]^" : "$*.[\\]^(){}|+?";
    if (special.find(byte) == std::string_view::npos) tree_.traits.stray_backslash = true;
    return literal(byte);
  }

  NodeIndex back_reference(std::uint8_t number) {
    if ((closed_groups_ & (1U << number)) == 0) return fail();
    if (options_.ignore_case && !options_.as_regcomp) return fail();
    tree_.referenced_groups |= 1U << number;
    return add({.kind = Kind::back_reference, .value = number, .nullable = true});
  }

  NodeIndex assertion(Assertion kind) {
    return add(
        {.kind = Kind::assertion, .value = static_cast<std::uint8_t>(kind), .nullable = true});
  }

  /// `byte` has just been taken.
  NodeIndex literal(char byte) {
    if (options_.utf8 && static_cast<unsigned char>(byte) >= 0x80) {
      const std::string_view text(rest_.data() - 1, rest_.size() + 1);
      if (const std::size_t length = utf8::decode(text).length; length > 1) {
        rest_ = text.substr(length);
        return listed(text.substr(0, length));
      }
    }
    if (!options_.ignore_case || !is_letter(byte))
      return add({.kind = Kind::byte, .value = static_cast<std::uint8_t>(byte)});
    ByteSet cases;
    cases.add(byte);
    cases.fold_case();
    return set(cases);
  }

  NodeIndex set(const ByteSet& members) {
    tree_.sets.push_back(members);
    return add({.kind = Kind::set, .set = static_cast<std::uint16_t>(tree_.sets.size() - 1)});
  }

  NodeIndex bracket() {
    const std::size_t length = bracket_length(rest_);
    if (length == 0) return fail();
    const std::string_view whole = std::exchange(rest_, rest_.substr(length));
    return listed(whole.substr(1, length - 2));
  }

  NodeIndex listed(std::string_view list) {
    std::optional<CharacterSet> members = read_bracket(list, options_, tree_.traits);
    return members ? characters(std::move(*members)) : fail();
  }

  NodeIndex characters(CharacterSet members) {
    const bool is_ascii = members.ranges.empty() && members.classes.empty() && !members.is_negated;
    if (!options_.utf8 || is_ascii) return set(members.ascii);
    const auto number = static_cast<std::uint16_t>(tree_.character_sets.size());
    tree_.character_sets.push_back(std::move(members));
    return add({.kind = Kind::character, .set = number});
  }

  NodeIndex any_character() {
    CharacterSet all;
    all.ascii = all.ascii.complement();
    all.is_negated = true;
    return characters(std::move(all));
  }

  std::string_view rest_;
  Options options_;
  const Limits& limits_;
  bool& is_too_large_;
  Tree tree_;
  int depth_ = 0;
  unsigned closed_groups_ = 0;
  bool failed_ = false;
};

}  // namespace

std::optional<Tree> parse(std::string_view pattern, Options options, bool& is_too_large) {
  const Limits& limits = options.as_regcomp ? regcomp_limits : cautious_limits;
  is_too_large = pattern.size() > limits.length;
  if (is_too_large) return std::nullopt;
  return Parser(pattern, options, limits, is_too_large).run();
}

}  // namespace spry::regex
