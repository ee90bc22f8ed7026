#include "shell/pattern/regex/shortcuts.hpp"

#include <algorithm>

namespace spry::regex {
namespace {

using Code = Instruction::Code;

bool is_check(const Instruction& instruction, Assertion assertion) {
  return instruction.code == Code::check && Assertion{instruction.value} == assertion;
}

/// Follows every path from `start` as far as the first byte that it consumes.
Lookahead look_ahead(const Regex& regex, std::size_t start) {
  Lookahead result;
  std::vector<bool> seen(regex.program.size());
  std::vector<std::size_t> pending;
  for (std::size_t at = start;;) {
    const Instruction& instruction = regex.program[at];
    bool goes_on = !seen[at];
    seen[at++] = true;
    switch (instruction.code) {
      case Code::byte:
        result.bytes.add(static_cast<char>(instruction.value));
        goes_on = false;
        break;
      case Code::character:
        result.bytes.add(regex.character_sets[instruction.operand].ascii);
        result.bytes.add_range(0x80, 0xFF);
        goes_on = false;
        break;
      case Code::set:
      case Code::run:
        result.bytes.add(regex.sets[instruction.operand]);
        goes_on &= instruction.code == Code::run && instruction.least == 0;
        break;
      case Code::split:
        if (goes_on) pending.push_back(instruction.operand);
        break;
      case Code::jump: at = instruction.operand; break;
      case Code::save: break;
      case Code::back_reference: result.bytes = ByteSet().complement(); break;
      case Code::check:
        if (!is_check(instruction, Assertion::text_end)) break;
        if (regex.has_inner_anchor) result.bytes.add('\n');
        goes_on = false;
        break;
      case Code::accept:
        result.accepts = true;
        goes_on = false;
        break;
    }
    if (goes_on) continue;
    if (pending.empty()) return result;
    at = pending.back();
    pending.pop_back();
  }
}

/// The longest string of bytes that no path can avoid.
std::string required_literal(const Regex& regex) {
  std::string longest;
  std::string current;
  std::size_t avoidable_until = 0;
  for (std::size_t at = 0; at < regex.program.size(); ++at) {
    const Instruction& instruction = regex.program[at];
    if (instruction.code == Code::split || instruction.code == Code::jump)
      avoidable_until = std::max<std::size_t>(avoidable_until, instruction.operand);
    if (instruction.code == Code::byte && at >= avoidable_until) {
      current += static_cast<char>(instruction.value);
    } else if (instruction.code != Code::save) {
      if (current.size() > longest.size()) longest.swap(current);
      current.clear();
    }
  }
  return longest;
}

/// A star over all that is not ASCII is greedy, so it never stops inside a character. Anything
/// that counts or classifies such characters would see their bytes instead.
bool reads_characters(const Regex& regex) {
  if (regex.first.accepts && !regex.is_anchored) return true;  // It matches between any two bytes.
  return std::ranges::any_of(regex.program, [&](const Instruction& instruction) {
    switch (instruction.code) {
      case Code::run:
        if (instruction.least == 0 && instruction.most == unbounded) return false;
        [[fallthrough]];
      case Code::set: return !regex.sets[instruction.operand].is_ascii();
      case Code::check: return !is_anchor(Assertion{instruction.value});
      default: return instruction.code == Code::back_reference;
    }
  });
}

}  // namespace

void add_shortcuts(Regex& regex) {
  for (std::size_t at = 0; at < regex.program.size(); ++at) {
    if (regex.program[at].code != Code::run) continue;
    regex.program[at].follow = static_cast<std::uint16_t>(regex.follows.size());
    regex.follows.push_back(look_ahead(regex, at + 1));
  }
  regex.first = look_ahead(regex, 0);
  regex.required = required_literal(regex);
  regex.is_literal = regex.required.size() + 1 == regex.program.size();
  const Instruction* first = regex.program.data();
  while (first->code == Code::save) ++first;
  regex.is_anchored = is_check(*first, Assertion::text_start);
  regex.traits.reads_characters |= reads_characters(regex);
}

}  // namespace spry::regex
