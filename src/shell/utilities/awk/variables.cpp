// Finding, reading and assigning variables, elements and fields.

#include <cmath>

#include "shell/utilities/awk/machine.hpp"

namespace spry::utilities::awk {
namespace {

constexpr double most_fields = 30'000;

std::size_t as_field_number(double number) {
  if (number < 0 || number > most_fields) refuse(run_time_error);
  return static_cast<std::size_t>(static_cast<std::int32_t>(number));
}

}  // namespace

Array& Machine::array(const Symbol& symbol) {
  Array*& array = variable(symbol).array;
  if (array == nullptr) array = new (context_.allocate<Array>()) Array(context_);
  return *array;
}

Value Machine::subscript(const Node* list, Array& array) {
  if (list->next != nullptr) return concatenation(list, &global(special::subsep));
  const Value value = evaluate(*list);
  if (!value.is_number()) {
    // The shell or gawk may add these.
    const bool is_environment = &array == globals_[special::environment].array;
    if (is_environment && (value.text() == "_" || value.text().starts_with("AWK")))
      refuse(disputed);
    return value;
  }
  if (std::fabs(value.number) > largest_int) {
    array.lose_order();
  } else if (static_cast<std::int32_t>(value.number) == value.number) {
    return value;
  }
  return Value::of(convert_.text(value));
}

Value Machine::element(const Node& node) {
  Array& elements = array(*node.symbol);
  Value& cell = elements.at(subscript(node.first, elements));
  if (cell.kind != Value::Kind::unset || !context_.is_gawk()) return cell;
  // Some uses make a string of a new element, in some releases.
  return std::exchange(cell, Value::of("", Value::Kind::doubtful));
}

Value Machine::field(const Node& node) {
  return record_.field(as_field_number(number(*node.first)));
}

Machine::Place Machine::place(const Node& target) {
  if (target.op == Op::variable) return {&variable(*target.symbol).value};
  if (target.op == Op::field) return {nullptr, as_field_number(number(*target.first))};
  Array& elements = array(*target.symbol);
  Value* cell = &elements.at(subscript(target.first, elements));
  return {cell, elements.generation(), &elements};
}

Value Machine::load(const Place& place) {
  if (place.cell == nullptr) return record_.field(place.index);
  return place.cell == &global(special::nf) ? Value::of_count(record_.count()) : *place.cell;
}

void Machine::store(const Place& place, const Value& value) {
  if (place.cell == nullptr) return record_.set_field(place.index, value);
  if (place.array != nullptr && place.array->generation() != place.index) refuse(disputed);
  const std::uintptr_t offset =
      reinterpret_cast<std::uintptr_t>(place.cell) - reinterpret_cast<std::uintptr_t>(globals_);
  if (offset < special::ors * sizeof(Variable)) {
    return store_special(static_cast<special::Slot>(offset / sizeof(Variable)), value);
  }
  *place.cell = value;
}

void Machine::store_special(special::Slot slot, const Value& value) {
  if (slot <= special::fnr) {
    const double count = convert_.number(value);
    const bool is_text =
        value.kind != Value::Kind::input || !whole_number(value.text(), context_.dialect);
    if ((!value.is_number() && (is_text || convert_.text(Value::of(count)) != value.text())) ||
        to_int(count) != count)
      refuse(disputed);
    if (slot == special::nf) return record_.set_count(as_field_number(count));
    global(slot) = Value::of(count);
    return;
  }
  if (value.is_number() && !convert_.is_integer(value.number)) refuse(disputed);
  const std::string_view text = convert_.text(value);
  if (slot == special::fs) {
    record_.set_separator(Separator(context_, text));
  } else if (slot == special::rs) {
    terminator_ = Terminator(context_, text);
    record_.set_paragraphs(terminator_.is_paragraph());
  } else if (slot == special::ofs) {
    record_.set_joint(text);
  } else {
    record_.require_settled();
    convert_.set_format(slot, text);
  }
  global(slot) = value;
}

}  // namespace spry::utilities::awk
