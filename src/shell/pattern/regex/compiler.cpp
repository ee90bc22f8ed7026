#include <algorithm>

#include "base/stack_guard.hpp"
#include "shell/pattern/regex/cache.hpp"
#include "shell/pattern/regex/parser.hpp"
#include "shell/pattern/regex/regex.hpp"
#include "shell/pattern/regex/shortcuts.hpp"

namespace spry::regex {
namespace {

constexpr std::size_t longest_cautious_program = 4096;

using Code = Instruction::Code;
using Kind = Node::Kind;

/// Where a node stands in the pattern.
struct Context {
  bool in_alternative = false;
  bool in_repeat = false;
};

/// Turns a tree into a program, and refuses the shapes that glibc is known to get wrong.
class Emitter {
 public:
  Emitter(const Tree& tree, Regex& regex) : tree_(tree), regex_(regex) {}

  bool run(Extent extent) {
    if (extent == Extent::whole_word && tree_.nodes[tree_.root].nullable) return false;
    regex_.program.reserve(tree_.nodes.size() + 4);
    if (extent == Extent::prefix || extent == Extent::whole_text) check(Assertion::text_start);
    if (extent == Extent::whole_word) check(Assertion::no_word_before);
    emit(tree_.root, {});
    if (extent == Extent::whole_text) check(Assertion::text_end);
    if (extent == Extent::whole_word) check(Assertion::no_word_after);
    add({.code = Code::accept});
    return !failed_;
  }

 private:
  std::uint16_t here() const { return static_cast<std::uint16_t>(regex_.program.size()); }

  std::uint16_t add(Instruction instruction) {
    const bool is_cautious = !regex_.options.as_regcomp;
    if (regex_.program.size() == (is_cautious ? longest_cautious_program : longest_program)) {
      failed_ = true;
      return 0;
    }
    if (instruction.code == Code::split || instruction.code == Code::run)
      instruction.choice = regex_.choices++;
    regex_.program.push_back(instruction);
    return static_cast<std::uint16_t>(here() - 1);
  }

  void aim_here(std::uint16_t branch) { regex_.program[branch].operand = here(); }

  void check(Assertion assertion) {
    add({.code = Code::check, .value = static_cast<std::uint8_t>(assertion)});
  }

  void doubt(Submatches submatches) {
    if (!regex_.options.as_regcomp) regex_.submatches = std::max(regex_.submatches, submatches);
  }

  void dispute(bool is_disputed) { failed_ |= is_disputed && !regex_.options.as_regcomp; }

  void emit(NodeIndex index, Context context) {
    // Some nodes add no instruction, however often they are repeated.
    failed_ |= ++nodes_emitted_ > 16 * longest_program || stack_is_low();
    if (failed_) return;
    const Node& node = tree_.nodes[index];
    const auto value = static_cast<std::uint8_t>(node.value);
    switch (node.kind) {
      case Kind::byte: add({.code = Code::byte, .value = value}); break;
      case Kind::set: add({.code = Code::set, .operand = node.set}); break;
      case Kind::character: add({.code = Code::character, .operand = node.set}); break;
      case Kind::assertion:
        dispute(context.in_repeat);
        // After a reference, glibc may test it at the place where that began.
        dispute(references_ > 0 && Assertion{value} != Assertion::text_end);
        // It also loses matches that have both a reference and the edge of a word.
        dispute(tree_.referenced_groups != 0 && !is_anchor(Assertion{value}));
        // glibc ranks paths that end on different assertions by those, not by greed.
        if (context.in_alternative || !is_anchor(Assertion{value}))
          doubt(Submatches::if_unambiguous);
        add({.code = Code::check, .value = value});
        break;
      case Kind::back_reference:
        dispute(context.in_repeat || context.in_alternative);
        // glibc loses matches in which one of several references is to an empty text.
        dispute(++references_ > 1 && refers_to_nullable_);
        doubt(Submatches::if_unambiguous);
        add({.code = Code::back_reference, .value = value});
        break;
      case Kind::sequence:
        for (NodeIndex child = node.child; child != no_node; child = tree_.nodes[child].sibling)
          emit(child, context);
        break;
      case Kind::group: emit_group(node, context); break;
      case Kind::repeat: emit_repeat(node, context); break;
    }
  }

  void emit_group(const Node& group, Context context) {
    if (group.value < kept_groups && (tree_.referenced_groups & (1U << group.value)) != 0) {
      dispute(context.in_repeat || context.in_alternative);
      refers_to_nullable_ |= group.nullable;
    }
    const auto save = [&](int edge) {
      if (group.value == 0) return;
      add({.code = Code::save, .operand = static_cast<std::uint16_t>(2 * group.value + edge)});
    };
    save(0);
    context.in_alternative |= tree_.nodes[group.child].sibling != no_node;
    std::vector<std::uint16_t> exits;
    NodeIndex branch = group.child;
    const auto is_last = [&] { return tree_.nodes[branch].sibling == no_node; };
    // glibc tries an empty alternative out of turn: after the second, if it is the first.
    if (regex_.options.as_regcomp && !is_last() && tree_.nodes[branch].child == no_node) {
      branch = tree_.nodes[branch].sibling;
      const std::uint16_t to_others = is_last() ? no_node : add({.code = Code::split});
      exits.push_back(add({.code = Code::split}));
      if (!is_last()) {
        emit(branch, context);
        exits.push_back(add({.code = Code::jump}));
        aim_here(to_others);
        branch = tree_.nodes[branch].sibling;
      }
    }
    for (; !is_last(); branch = tree_.nodes[branch].sibling) {
      if (tree_.nodes[branch].child == no_node) doubt(Submatches::if_unambiguous);
      const std::uint16_t split = add({.code = Code::split});
      emit(branch, context);
      exits.push_back(add({.code = Code::jump}));
      aim_here(split);
    }
    emit(branch, context);
    for (const std::uint16_t exit : exits) aim_here(exit);
    save(1);
  }

  void emit_repeat(const Node& repeat, Context context) {
    const Node& body = tree_.nodes[repeat.child];
    if (body.kind == Kind::byte || body.kind == Kind::set) return emit_run(repeat, body);
    context.in_repeat = true;
    if (body.nullable) {
      doubt(Submatches::unknown);
      dispute(tree_.referenced_groups != 0);
    }
    for (int i = 0; i < repeat.least && !failed_; ++i) emit(repeat.child, context);
    const std::uint16_t first_split = here();
    if (repeat.most == unbounded) {
      const std::uint16_t split = add({.code = Code::split});
      emit(repeat.child, context);
      add({.code = Code::jump, .operand = split});
      return aim_here(split);
    }
    // As ((x? x)? x)?, so that more turns are preferred to longer ones, as in glibc.
    const int optional_turns = repeat.most - repeat.least;
    for (int i = 0; i < optional_turns; ++i) add({.code = Code::split});
    for (int i = optional_turns - 1; i >= 0 && !failed_; --i) {
      emit(repeat.child, context);
      aim_here(static_cast<std::uint16_t>(first_split + i));
    }
  }

  void emit_run(const Node& repeat, const Node& body) {
    std::uint16_t set = body.set;
    if (body.kind == Kind::byte) {
      set = static_cast<std::uint16_t>(regex_.sets.size());
      regex_.sets.emplace_back().add(static_cast<char>(body.value));
    }
    add({.code = Code::run, .operand = set, .least = repeat.least, .most = repeat.most});
  }

  const Tree& tree_;
  Regex& regex_;
  std::size_t nodes_emitted_ = 0;
  int references_ = 0;
  bool refers_to_nullable_ = false;
  bool failed_ = false;
};

/// Whether text can be consumed before a ^ or after a $. `consumed` and `ended` say what may have
/// happened before the node, and are updated.
bool has_inner_anchor(const Tree& tree, NodeIndex index, bool& consumed, bool& ended) {
  const Node& node = tree.nodes[index];
  if (node.kind == Kind::assertion) {
    ended |= static_cast<Assertion>(node.value) == Assertion::text_end;
    return consumed && static_cast<Assertion>(node.value) == Assertion::text_start;
  }
  if (node.kind == Kind::repeat && tree.nodes[node.child].child != no_node) {
    // What a later turn can meet, the first meets if it comes after all that a turn can do.
    consumed |= node.most > 1;
    if (has_inner_anchor(tree, node.child, consumed, ended)) return true;
    return ended && node.most > 1;
  }
  if (node.kind != Kind::sequence && node.kind != Kind::group) {
    consumed = true;
    return ended;
  }
  const bool consumed_before = consumed;
  const bool ended_before = ended;
  for (NodeIndex child = node.child; child != no_node; child = tree.nodes[child].sibling) {
    bool child_consumed = node.kind == Kind::group ? consumed_before : consumed;
    bool child_ended = node.kind == Kind::group ? ended_before : ended;
    if (has_inner_anchor(tree, child, child_consumed, child_ended)) return true;
    consumed |= child_consumed;
    ended |= child_ended;
  }
  return false;
}

}  // namespace

std::size_t Regex::footprint() const {
  return sizeof(Regex) + program.capacity() * sizeof(Instruction) +
         sets.capacity() * sizeof(ByteSet) + follows.capacity() * sizeof(Lookahead) +
         character_sets.capacity() * sizeof(CharacterSet) + required.capacity();
}

bool is_too_large(std::string_view pattern, Options options) {
  bool is_past_limit = false;
  const bool is_valid = parse(pattern, options, is_past_limit).has_value();
  return is_past_limit || (is_valid && options.as_regcomp && !compile(pattern, options));
}

Ref<Regex> compile(std::string_view pattern, Options options) {
  bool is_past_limit = false;
  std::optional<Tree> tree = parse(pattern, options, is_past_limit);
  if (!tree) return {};
  Ref<Regex> regex = make_ref<Regex>();
  regex->options = options;
  regex->character_sets = std::move(tree->character_sets);
  regex->traits = tree->traits;
  regex->sets = std::move(tree->sets);
  regex->has_back_references = tree->referenced_groups != 0;
  if (!Emitter(*tree, *regex).run(options.extent)) return {};
  bool consumed = false;
  bool ended = false;
  regex->has_inner_anchor = has_inner_anchor(*tree, tree->root, consumed, ended);
  add_shortcuts(*regex);
  return regex;
}

Ref<Regex> compile_cached(std::string_view pattern, Options options) {
  const unsigned mode = (options.utf8 ? 64U : 0U) | (options.as_regcomp ? 32U : 0U) |
                        static_cast<unsigned>(options.syntax) << 3 |
                        static_cast<unsigned>(options.extent) << 1 | (options.ignore_case ? 1 : 0);
  return Cache<Regex>::instance().get(pattern, mode, [&] { return compile(pattern, options); });
}

}  // namespace spry::regex
