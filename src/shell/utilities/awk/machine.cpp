#include "shell/utilities/awk/machine.hpp"

#include <memory>

#include "base/text.hpp"
#include "shell/utilities/awk/escapes.hpp"
#include "shell/utilities/awk/lexer.hpp"

namespace spry::utilities::awk {

Machine::Machine(const Program& program, Context& context, Streams& streams, std::string_view name,
                 Arguments operands)
    : program_(program),
      context_(context),
      streams_(streams),
      globals_(context.allocate<Variable>(program.global_count)) {
  std::uninitialized_default_construct_n(globals_, program.global_count);
  global(special::nr) = global(special::fnr) = Value::of(0);
  global(special::fs) = global(special::ofs) = Value::of(" ");
  global(special::rs) = global(special::ors) = Value::of("\n");
  global(special::convfmt) = global(special::ofmt) = Value::of("%.6g");
  global(special::subsep) = Value::of("\034");
  global(special::filename) = Value::of("");
  if (context.is_gawk()) global(special::rstart) = global(special::rlength) = Value::of(0);
  global(special::argc) = Value::of_count(operands.size() + 1);
  Array& argv = array(Symbol{.slot = special::argv});
  argv.at(Value::of(0)) = Value::of(name);
  for (const std::string_view operand : operands) {
    context.admit(operand);
    argv.at(Value::of_count(argv.size())) = Value::of_input(operand);
  }
  // gawk files them in another kind of table.
  if (context.is_gawk()) argv.lose_order();
  if (program.uses_environment) import_environment();
}

void Machine::import_environment() {
  Array& variables = array(Symbol{.slot = special::environment});
  for (char* const* entry = context_.host.whole_environment(); *entry != nullptr; ++entry) {
    const std::string_view text = context_.keep(*entry);
    const std::size_t equals = text.find('=');
    if (equals == text.npos) continue;
    context_.admit(text);
    variables.at(Value::of(text.substr(0, equals))) = Value::of_input(text.substr(equals + 1));
  }
  // These make sure that it cannot be listed, as the real one may hold more.
  for (const char* name : {"_", "AWKPATH"}) variables.at(Value::of(name));
  variables.lose_order();
}

void Machine::assign_escaped(std::string_view name, std::string_view escaped) {
  if (!is_name(name) || is_reserved(name) || escaped.starts_with("@/")) refuse(disputed);
  context_.admit(escaped);
  if (escaped.find('\\') != escaped.npos)
    escaped = context_.keep(unescape(escaped, context_.dialect));
  const Symbol* symbol = program_.find(name);
  if (symbol == nullptr) return;
  if (symbol->type > Symbol::Type::scalar) refuse(run_time_error);
  store({&globals_[symbol->slot].value}, Value::of_input(escaped));
}

int Machine::run() {
  try {
    has_exited_ = run_list(program_.begin) == Flow::exit;
    if (!has_exited_ && (program_.rules != nullptr || program_.end != nullptr)) run_rules();
  } catch (const Exit&) {
    has_exited_ = true;
  }
  if (has_exited_ && main_ != nullptr) main_->is_finished = true;
  try {
    run_list(program_.end);
  } catch (const Exit&) {
    return status_;
  }
  return status_;
}

void Machine::run_rules() {
  constexpr std::size_t trial_share = 16;
  constexpr std::size_t fewest_trial_records = 8;
  const std::int64_t steps_before = context_.steps_left();
  std::size_t records = 0;
  bool is_on_trial = true;
  while (const std::optional<std::string_view> record = next_record()) {
    record_.set(Value::of_input(*record));
    const Flow flow = run_list(program_.rules);
    has_exited_ = flow == Flow::exit;
    if (has_exited_) return;
    if (main_ == nullptr && flow == Flow::next_file) refuse(disputed);
    if (main_ == nullptr) continue;
    if (flow == Flow::next_file) {
      std::exchange(main_, nullptr)->is_finished = true;
    } else if (is_on_trial && ++records >= fewest_trial_records &&
               main_->reader.position() > main_->reader.size() / trial_share) {
      is_on_trial = false;
      const auto done = static_cast<double>(main_->reader.position());
      context_.foresee(steps_before, static_cast<double>(main_->reader.size()) / done - 1);
    }
  }
}

std::optional<std::string_view> Machine::next_record() {
  constexpr std::size_t steps_to_read = 5;
  while (main_ != nullptr || open_next_operand()) {
    if (const std::optional<std::string_view> record = main_->reader.next(context_, terminator_)) {
      context_.spend(steps_to_read);
      context_.tick();
      ++global(special::nr).number;
      ++global(special::fnr).number;
      return record;
    }
    std::exchange(main_, nullptr)->is_finished = true;
  }
  return std::nullopt;
}

bool Machine::open_next_operand() {
  if (has_ended_input_) return false;
  const auto has_operand = [&] {
    // Each awk has its own way with text here.
    if (global(special::argc).kind != Value::Kind::number) refuse(disputed);
    return next_operand_ < to_int(global(special::argc).number);
  };
  while (has_operand()) {
    context_.spend(1);
    const Value* found = globals_[special::argv].array->find(Value::of(next_operand_++));
    const std::string_view operand = found == nullptr ? "" : convert_.text(*found);
    if (operand.empty()) continue;
    const std::size_t length = name_length(operand);
    if (length > 0 && operand.substr(length).starts_with('=')) {
      assign_escaped(operand.substr(0, length), operand.substr(length + 1));
    } else if (context_.is_gawk() && operand.find("::") != operand.npos) {
      refuse(disputed);  // It may name a variable.
    } else {
      open_main(operand);
      return true;
    }
  }
  has_ended_input_ = has_opened_main_;
  if (!has_ended_input_) open_main("-");
  return !has_ended_input_;
}

void Machine::open_main(std::string_view name) {
  main_ = &streams_.load(name);
  has_opened_main_ = true;
  global(special::filename) = Value::of(name, Value::Kind::doubtful);
  global(special::fnr) = Value::of(0);
}

}  // namespace spry::utilities::awk
