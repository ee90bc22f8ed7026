// The built-in functions.

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "shell/utilities/awk/machine.hpp"

namespace spry::utilities::awk {
namespace {

/// Takes the backslashes that `rest` starts with, and an ampersand that they make plain.
void append_backslashes(Buffer& to, std::string_view& rest, Dialect dialect) {
  const std::size_t count = std::min(rest.find_first_not_of('\\'), rest.size());
  rest.remove_prefix(count);
  const bool precedes_ampersand = rest.starts_with('&');
  std::size_t written = count;
  if (precedes_ampersand) {
    written = count / 2;
  } else if (dialect == Dialect::old_mawk) {
    written = (count + 1) / 2;
  }
  if (count > 3 && dialect == Dialect::gawk) refuse(disputed);
  for (; written > 0; --written) to.push_back('\\');
  if (!precedes_ampersand || count % 2 == 0) return;
  to.push_back('&');
  rest.remove_prefix(1);
}

void append_replacement(Buffer& to, std::string_view rest, std::string_view matched,
                        Context& context) {
  context.spend(1 + rest.size() / 4);
  while (!rest.empty()) {
    if (rest[0] == '\\') {
      append_backslashes(to, rest, context.dialect);
      continue;
    }
    if (rest[0] == '&') {
      context.spend_on_bytes(matched.size());
      to.append(matched);
    } else {
      to.push_back(rest[0]);
    }
    rest.remove_prefix(1);
  }
}

}  // namespace

Value Machine::builtin(const Node& node) {
  switch (node.op) {
    case Op::close: return Value::of(streams_.close(text(*node.first)) ? 0 : -1);
    case Op::fflush:
      streams_.flush(node.first == nullptr ? "" : text(*node.first));
      return Value::of(0);
    case Op::gsub:
    case Op::sub: return Value::of(substitute(node));
    case Op::index: return Value::of(index(node));
    case Op::integer: return Value::of(std::trunc(number(*node.first)));
    case Op::length: return Value::of(length(*node.first));
    case Op::match: return Value::of(match(node));
    case Op::split: return Value::of(split(node));
    case Op::sprintf: return Value::of(sprintf(node));
    case Op::substr: return Value::of(substring(node));
    case Op::tolower:
    case Op::toupper: return Value::of(change_case(node));
    default: return Value::of(mathematics(node));
  }
}

double Machine::mathematics(const Node& node) {
  constexpr std::size_t steps_for_a_function = 40;
  const double operand = number(*node.first);
  if (node.op == Op::sqrt) {
    if (operand < 0) refuse(run_time_error);
    return std::sqrt(operand);
  }
  context_.spend(steps_for_a_function);
  switch (node.op) {
    case Op::atan2: return as_glibc_rounds(atan2l(operand, number(*node.second)));
    case Op::cos: return as_glibc_rounds(cosl(operand));
    case Op::sin: return as_glibc_rounds(sinl(operand));
    case Op::log: return as_glibc_rounds(logl(operand));
    default: break;
  }
  constexpr double largest_exponent = 700;
  if (std::fabs(operand) > largest_exponent) refuse(run_time_error);
  return as_glibc_rounds(expl(operand));
}

double Machine::length(const Node& operand) {
  if (operand.op == Op::variable && operand.symbol->type == Symbol::Type::array) {
    const Array& elements = array(*operand.symbol);
    // gawk takes a name that has no type yet for a scalar's from then on.
    if (context_.is_gawk() && !elements.is_used()) refuse(disputed);
    if (&elements == globals_[special::environment].array) refuse(disputed);
    return static_cast<double>(elements.size());
  }
  const std::string_view subject = text(operand);
  context_.require_bytes(subject);
  return static_cast<double>(subject.size());
}

double Machine::index(const Node& node) {
  const std::string_view subject = text(*node.first);
  const std::string_view sought = text(*node.second);
  if (sought.empty()) refuse(disputed);
  const std::size_t place = find_text(subject, sought);
  context_.spend_on_scan(std::min(place, subject.size()));
  if (place == subject.npos) return 0;
  context_.require_bytes(subject.substr(0, place));
  return static_cast<double>(place + 1);
}

double Machine::match(const Node& node) {
  const std::string_view subject = text(*node.first);
  const bool is_found = context_.find(*pattern(*node.second), subject);
  if (is_found) context_.require_bytes(subject.substr(0, context_.end()));
  global(special::rstart) = Value::of_count(is_found ? context_.start() + 1 : 0);
  global(special::rlength) =
      is_found ? Value::of_count(context_.end() - context_.start()) : Value::of(-1);
  return global(special::rstart).number;
}

double Machine::split(const Node& node) {
  const std::string_view subject = text(*node.first);
  if (node.third == nullptr) {
    record_.check_newlines(subject);
    record_.separator().split(context_, subject, pieces_);
  } else {
    const Separator separator = may_be_regex(*node.third) ? Separator(pattern(*node.third))
                                                          : Separator(context_, text(*node.third));
    // gawk would then trim the subject, as it does a paragraph.
    if (separator.is_pattern() && context_.is_gawk() && record_.are_paragraphs()) refuse(disputed);
    separator.split(context_, subject, pieces_);
  }
  array(*node.second->symbol).assign(pieces_);
  return static_cast<double>(pieces_.size());
}

double Machine::substitute(const Node& node) {
  const Ref<Pattern> sought = pattern(*node.first);
  const std::string_view replacement = text(*node.second);
  const Place target = place(*node.third);
  if (target.cell == nullptr && target.index > 0 && target.index > record_.count())
    refuse(disputed);
  const std::string_view subject = convert_.text(load(target));
  scratch_.clear();
  std::size_t count = 0;
  std::size_t copied = 0;
  for (std::size_t from = 0; from <= subject.size() && context_.find(*sought, subject, from);) {
    const std::size_t start = context_.start();
    const std::size_t end = context_.end();
    from = end == start ? end + 1 : end;
    if (end == start) context_.require_bytes(subject.substr(start, 1));
    if (end == copied && count > 0) continue;
    scratch_.append(subject.substr(copied, start - copied));
    append_replacement(scratch_, replacement, subject.substr(start, end - start), context_);
    copied = end;
    ++count;
    if (node.op == Op::sub) break;
  }
  if (count == 0) {
    // As in `element`.
    if (target.array != nullptr && context_.is_gawk() && target.cell->kind == Value::Kind::unset)
      target.cell->kind = Value::Kind::doubtful;
    return 0;
  }
  scratch_.append(subject.substr(copied));
  store(target, Value::of(context_.keep(scratch_.view())));
  return static_cast<double>(count);
}

std::string_view Machine::substring(const Node& node) {
  const std::string_view subject = text(*node.first);
  std::int64_t start = to_int(number(*node.second));
  std::int64_t count = node.third == nullptr ? std::ssize(subject) : to_int(number(*node.third));
  if (start < 1) {
    if (!context_.is_gawk()) count -= start;
    if (count > static_cast<std::int64_t>(largest_int)) refuse(disputed);
    start = 1;
  }
  if (count <= 0 || start > std::ssize(subject)) return "";
  context_.require_bytes(subject.substr(0, static_cast<std::size_t>(start - 1 + count)));
  return subject.substr(static_cast<std::size_t>(start - 1), static_cast<std::size_t>(count));
}

std::string_view Machine::change_case(const Node& node) {
  const std::string_view subject = text(*node.first);
  context_.require_bytes(subject);
  context_.require_plain_alphabet();
  context_.spend(subject.size() / 4);
  const char first = node.op == Op::tolower ? 'A' : 'a';
  char* const changed = context_.allocate<char>(subject.size() + 1);
  std::ranges::transform(subject, changed, [&](char byte) {
    return byte >= first && byte <= first + ('z' - 'a') ? static_cast<char>(byte ^ 0x20) : byte;
  });
  return {changed, subject.size()};
}

std::string_view Machine::sprintf(const Node& node) {
  constexpr std::size_t longest_in_mawk = 8000;
  const std::size_t base = push_values(node.first);
  scratch_.clear();
  convert_.append_formatted(scratch_, std::span(operands_).subspan(base));
  drop_values(base);
  if (scratch_.size() > longest_in_mawk && !context_.is_gawk()) refuse(run_time_error);
  return context_.keep(scratch_.view());
}

}  // namespace spry::utilities::awk
