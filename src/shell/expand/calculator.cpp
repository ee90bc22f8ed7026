#include "shell/expand/calculator.hpp"

#include <algorithm>

#include "base/restore.hpp"
#include "base/stack_guard.hpp"
#include "shell/arith/messages.hpp"
#include "shell/arith/tokens.hpp"
#include "shell/expand/assignments.hpp"

namespace spry::expand {

using arith::Argument;
using arith::Program;

namespace {

/// Its variables last until the running command ends.
class PassingResolver final : public arith::Resolver {
 public:
  explicit PassingResolver(state::Variables& variables) : variables_(variables) {}

  void* resolve(std::string_view name) override { return &variables_.named(name); }

 private:
  state::Variables& variables_;
};

std::string_view argument_text(Expander& expander, const Argument& argument) {
  if (argument.is_integer()) return expander.decimal(argument.number);
  return {argument.text, static_cast<std::size_t>(argument.number)};
}

/// Has no effect. False unless the subscript is one operand, which is an integer.
bool peek_index(const arith::Element& element, const Argument* arguments, std::int64_t& index) {
  const arith::Instruction* only = element.index.lone_load();
  if (only == nullptr) return false;
  if (only->operand == arith::Operand::variable)
    return static_cast<state::Variable*>(only->variable)->value().integer(index);
  if (only->operand == arith::Operand::argument) {
    index = arguments[element.first_argument].number;
    return arguments[element.first_argument].is_integer();
  }
  index = only->value;
  return only->operand == arith::Operand::constant;
}

/// The subscript, if it is one argument that is text. Otherwise empty.
std::string_view peek_key(const arith::Element& element, const Argument* arguments) {
  const std::string_view source = element.index.source;
  if (source.size() != 1 || source[0] != arith::argument_marker) return {};
  const Argument& key = arguments[element.first_argument];
  return key.is_integer() ? "" : std::string_view(key.text, static_cast<std::size_t>(key.number));
}

bool suits(const Program& program, const Argument* arguments) {
  if (program.error != arith::Error::none) return false;
  return std::ranges::all_of(program.code, [&](const arith::Instruction& instruction) {
    if (instruction.operand != arith::Operand::argument) return true;
    const Argument& argument = arguments[instruction.value];
    return argument.is_integer() && (argument.number >= 0 || !program.minds_signs);
  });
}

}  // namespace

bool Calculator::fail(arith::Fault fault, std::string_view source, const Argument* arguments) {
  if (fault.error == arith::Error::refused) return false;
  expander_.fail({command_, command_.empty() ? "" : ": ",
                  arith::describe(fault, source, arguments, grammar(expander_))},
                 Severity::command);
  return fail_as_asker();
}

[[gnu::noinline]] bool Calculator::run(const Program& program, const Argument* arguments,
                                       std::int64_t& result) {
  const arith::Fault fault = arith::evaluate(program, arguments, *this, result);
  return fault.error == arith::Error::none || fail(fault, program.source, arguments);
}

bool Calculator::run_with_any(const Program& program, const Argument* arguments,
                              std::int64_t& result) {
  return suits(program, arguments) ? run(program, arguments, result)
                                   : run_template(program.source, arguments, result);
}

bool Calculator::run_template(std::string_view text, const Argument* arguments,
                              std::int64_t& result) {
  const bool has_subscripts = grammar(expander_) == arith::Grammar::extended;
  const ArenaScope temporaries(expander_.arena());
  auto* const kept = expander_.arena().allocate_array<Argument>(
      static_cast<std::size_t>(std::ranges::count(text, arith::argument_marker)));
  Argument* next_kept = kept;
  Buffer& source = expander_.workspace().pattern;
  source.clear();
  std::size_t subscript_end = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '[' && has_subscripts && i >= subscript_end) {
      const std::size_t length = arith::subscript_length(text.substr(i));
      subscript_end = length > 0 ? i + length : text.size();
    }
    if (text[i] == arith::argument_marker && i >= subscript_end) {
      source.append(argument_text(expander_, *arguments++));
      continue;
    }
    if (text[i] == arith::argument_marker) *next_kept++ = *arguments++;
    source.push_back(text[i]);
  }
  return run_text(source.view(), kept, result);
}

bool Calculator::run_text(std::string_view text, const Argument* arguments, std::int64_t& result) {
  if (parse_canonical(text, result)) return true;
  result = 0;
  if (text.empty() && grammar(expander_) == arith::Grammar::extended) return true;
  if (stack_is_low()) return on_fresh_stack([&] { return run_text(text, arguments, result); });
  int& depth = expander_.nesting().depth;
  if (depth >= Nesting::deepest) return fail({arith::Error::endless_recursion}, text, arguments);
  const Restore deeper(depth, depth + 1);
  ExpressionCache& cache = expander_.expressions();
  state::Variables& variables = expander_.state().variables;
  const bool is_posix = grammar(expander_) == arith::Grammar::posix;
  if (auto* entry =
          !is_posix && expander_.takes_shortcuts() ? cache.find(text, variables) : nullptr) {
    const Restore running(entry->is_running, true);
    return run(entry->program, arguments, result);
  }
  Arena& arena = expander_.arena();
  const ArenaScope temporaries(arena);
  PassingResolver resolver(variables);
  const Program program = arith::compile(arena.copy(text), grammar(expander_), arena, resolver);
  if (is_posix && program.error != arith::Error::none)
    return fail({program.error}, program.source, arguments);
  return run(program, arguments, result);
}

[[gnu::noinline]] bool Calculator::load_with_care(state::Variable& variable, std::int64_t& value) {
  if (variable.value().integer(value)) return true;
  const ArenaScope temporaries(expander_.arena());
  Reference reference;
  return follow(expander_, variable, reference) && load(reference, value);
}

bool Calculator::load(const Reference& reference, std::int64_t& value) {
  const state::Variable& variable = *reference.variable;
  Text text;
  if (!read_text(expander_, reference, text)) return false;
  value = 0;
  if (!text) return variable.is_set() || expander_.allow_unset(variable.name);
  if (grammar(expander_) == arith::Grammar::extended) return run_text(*text, nullptr, value);
  // The text is read as a number and never as an expression, so data cannot run as code.
  return arith::parse_value(*text, value) ||
         expander_.fail({"arithmetic expression: ", variable.name, ": Illegal number: ", *text});
}

std::string_view Calculator::subscript_text(const arith::Element& element,
                                            const Argument* arguments, bool quotes_arguments) {
  const std::string_view source = element.index.source;
  if (source.size() == 1 && source[0] == arith::argument_marker)
    return argument_text(expander_, *arguments);
  Buffer& text = expander_.workspace().pattern;
  text.clear();
  for (const char c : source) {
    if (c != arith::argument_marker) {
      text.push_back(c);
    } else if (const std::string_view piece = argument_text(expander_, *arguments++);
               quotes_arguments) {
      text.append(shell_quoted(piece));
    } else {
      text.append(piece);
    }
  }
  return expander_.arena().copy(text.view());
}

bool Calculator::expand_subscript_of(const arith::Element& element, const Argument* arguments,
                                     std::string_view& text) {
  return expand_subscript(expander_, subscript_text(element, arguments, true), text);
}

bool Calculator::find_index(const arith::Element& element, const Argument* arguments,
                            std::int64_t& index) {
  if (stack_is_low()) return on_fresh_stack([&] { return find_index(element, arguments, index); });
  Calculator inner(expander_, {});
  if (!element.needs_expansion) return inner.run_with_any(element.index, arguments, index);
  std::string_view text;
  return expand_subscript_of(element, arguments, text) && inner.run_text(text, nullptr, index);
}

/// A subscript that is empty gives a reference that is not valid.
bool Calculator::locate(const arith::Element& element, const Argument* arguments,
                        const std::int64_t* place, Reference& reference) {
  state::Variable& array = array_of(expander_, *static_cast<state::Variable*>(element.variable));
  const Argument* const own = arguments + element.first_argument;
  if (array.has(state::Variable::associative)) {
    reference = {&array, Reference::Kind::key};
    const bool is_final =
        !element.needs_expansion ||
        (command_ == "let" && expander_.state().options.has(state::Shopt::assoc_expand_once));
    if (!is_final) return expand_subscript_of(element, own, reference.key);
    reference.key = subscript_text(element, own, false);
    return true;
  }
  reference = {&array, Reference::Kind::index, place != nullptr ? *place : -1};
  if (place != nullptr) return true;
  if (!peek_index(element, arguments, reference.index) || element.index.source.empty()) {
    reference.index = -1;
    reference.key = element.index.source;
    if (reference.key.size() == 1 && reference.key[0] == arith::argument_marker)
      reference.key = argument_text(expander_, *own);
    if (reference.key == "@" || reference.key == "*") reference.kind = Reference::Kind::every;
    if (reference.key.empty() || reference.kind == Reference::Kind::every) return true;
    if (!find_index(element, own, reference.index)) return false;
  }
  reference.index = absolute_index(array, reference.index);
  return true;
}

bool Calculator::test_is_set(const arith::Element& element, const Argument* arguments,
                             bool& is_set) {
  Reference reference;
  if (!locate(element, arguments, nullptr, reference)) return false;
  is_set = element_of(reference) != nullptr || expand::is_set(expander_, reference);
  return true;
}

bool Calculator::load(const arith::Element& element, const Argument* arguments, std::int64_t& place,
                      std::int64_t& value) {
  const state::Variable& variable =
      array_of(expander_, *static_cast<state::Variable*>(element.variable));
  const state::IndexedArray* array = variable.indexed_array();
  if (array != nullptr && peek_index(element, arguments, place)) {
    const state::Element* found = array->find(place);
    if (found != nullptr && found->integer(value)) return true;
  } else if (const state::AssociativeArray* keyed = variable.associative_array()) {
    const std::string_view key = peek_key(element, arguments);
    const state::Element* found = key.empty() ? nullptr : keyed->find(key);
    if (found != nullptr && found->integer(value)) return true;
  }
  return load_with_care(element, arguments, place, value);
}

[[gnu::noinline]] bool Calculator::load_with_care(const arith::Element& element,
                                                  const Argument* arguments, std::int64_t& place,
                                                  std::int64_t& value) {
  const ArenaScope temporaries(expander_.arena());
  Reference reference;
  if (!locate(element, arguments, nullptr, reference)) return false;
  place = reference.index;
  const state::Element* found = element_of(reference);
  return (found != nullptr && found->integer(value)) || load(reference, value);
}

bool Calculator::store(const arith::Element& element, const Argument* arguments,
                       const std::int64_t* place, std::int64_t value) {
  state::Variable& array = array_of(expander_, *static_cast<state::Variable*>(element.variable));
  const std::string_view key =
      array.has(state::Variable::associative) ? peek_key(element, arguments) : "";
  if (!key.empty() && expander_.state().variables.assign_element(array, key, state::Element(value)))
    return true;
  return store_with_care(element, arguments, place, value);
}

[[gnu::noinline]] bool Calculator::store_with_care(const arith::Element& element,
                                                   const Argument* arguments,
                                                   const std::int64_t* place, std::int64_t value) {
  const ArenaScope temporaries(expander_.arena());
  Reference reference;
  if (!locate(element, arguments, place, reference)) return false;
  if (!reference.is_valid()) {
    return expander_.object({element.name, "[",
                             subscript_text(element, arguments + element.first_argument, false),
                             "]: bad array subscript"});
  }
  return store_element(expander_, reference, state::Element(value)) || fail_as_asker();
}

}  // namespace spry::expand
