// The part of ComputedVariables that makes arrays.

#include <unistd.h>

#include <algorithm>

#include "shell/builtins/computed_variables.hpp"

namespace spry::builtins {
namespace {

/// The real group first.
std::vector<gid_t> own_groups() {
  std::vector<gid_t> groups(static_cast<std::size_t>(std::max(getgroups(0, nullptr), 0)));
  const int count = getgroups(static_cast<int>(groups.size()), groups.data());
  groups.resize(std::min(groups.size(), static_cast<std::size_t>(std::max(count, 0))));
  const auto real = std::ranges::find(groups, getgid());
  if (real == groups.end()) {
    groups.insert(groups.begin(), getgid());
  } else {
    std::iter_swap(groups.begin(), real);
  }
  return groups;
}

bool same_element(const state::Element* old, const state::Element& fresh) {
  state::Element::Digits old_digits;
  state::Element::Digits digits;
  return old != nullptr && !fresh.holds_integer() && old->text(old_digits) == fresh.text(digits);
}

}  // namespace

void ComputedVariables::list_frames(Special which) {
  for (const state::Frame* frame = state_.frame; frame != nullptr; frame = frame->caller) {
    if (which == Special::call_lines) {
      elements_.emplace_back(std::int64_t{frame->call_line});
    } else {
      elements_.emplace_back(which == Special::sources ? frame->file : frame->name);
    }
  }
}

/// Without extdebug, bash records the arguments of no function.
void ComputedVariables::list_arguments(bool counts) {
  using Kind = state::Frame::Kind;
  const auto add = [&](std::span<const std::string_view> arguments) {
    if (counts) {
      elements_.emplace_back(static_cast<std::int64_t>(arguments.size()));
      return;
    }
    for (auto each = arguments.rbegin(); each != arguments.rend(); ++each) {
      elements_.emplace_back(*each);
    }
  };
  const bool records_all = state_.options.has(state::Shopt::extdebug);
  if (state_.frame == nullptr) add(state_.parameters.items());
  for (const state::Frame* frame = state_.frame; frame != nullptr; frame = frame->caller) {
    if (frame->kind == Kind::sourced && frame->arguments.empty()) {
      add({&frame->file, 1});
    } else if (records_all || (frame->kind == Kind::main && !state_.in_function)) {
      add(frame->arguments);
    }
  }
}

void ComputedVariables::list(Special which) {
  switch (which) {
    case Special::version:
      for (const std::string_view part : {"5", "2", "15", "1", "release"}) {
        elements_.emplace_back(part);
      }
      elements_.emplace_back(machine_name);
      break;
    case Special::groups:
      for (const gid_t group : own_groups()) elements_.emplace_back(std::int64_t{group});
      break;
    case Special::statuses:
      for (const int status : state_.recent.earlier_stages) {
        elements_.emplace_back(std::int64_t{status});
      }
      elements_.emplace_back(std::int64_t{state_.recent.last_stage});
      break;
    case Special::directories:
      elements_.emplace_back(std::string_view(state_.directory.logical_path()));
      for (const std::string_view path : state_.directory_stack.paths())
        elements_.emplace_back(path);
      break;
    case Special::argument_counts:
    case Special::arguments: list_arguments(which == Special::argument_counts); break;
    default: list_frames(which);
  }
}

void ComputedVariables::fill_table(Special which, Ref<state::Compound>& array) {
  using Table = state::AssociativeArray;
  auto* table = new Table(which == Special::aliases ? Table::buckets_of_aliases
                                                    : Table::buckets_of_locations);
  array = Ref<state::Compound>(table);
  if (which == Special::aliases) {
    for (const auto& [name, text] : state_.aliases.all()) table->set(name, state::Element(text));
    return;
  }
  for (const state::Command* command : state_.commands.remembered()) {
    table->set(command->name, state::Element(state_.commands.location(*command)));
  }
}

void ComputedVariables::fill(std::uint8_t which, Ref<state::Compound>& array) {
  const auto special = static_cast<Special>(which);
  if (special == Special::aliases || special == Special::locations) {
    return fill_table(special, array);
  }
  if (special == Special::function_names && !state_.in_function) {
    array = {};
    return;
  }
  elements_.clear();
  list(special);
  if (!array) array = Ref<state::Compound>(new state::IndexedArray);
  auto& indexed = static_cast<state::IndexedArray&>(*array);
  std::int64_t index = 0;
  // Texts that stay the same stay where they are, since an expansion may still be looking at one.
  for (state::Element& element : elements_) {
    if (!same_element(indexed.find(index), element)) indexed.set(index, std::move(element));
    ++index;
  }
  while (indexed.last_index() >= index) indexed.erase(indexed.last_index());
}

}  // namespace spry::builtins
