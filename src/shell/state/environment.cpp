// The part of Variables that deals with the environment of programs.

#include <algorithm>
#include <cstring>

#include "shell/state/variables.hpp"

namespace spry::state {

void Variables::import(char** environment) {
  for (char** entry = environment; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t length = name_length(text);
    if (length == 0 || (*entry)[length] != '=') continue;
    Variable& variable = table_.intern(text.substr(0, length));
    mark_exported(variable);
    if (variable.has(Variable::computed)) continue;
    variable.value_.borrow(text.substr(length + 1));
    variable.entry_ = *entry;
  }
}

void Variables::drop_entry(Variable& variable) {
  if (std::exchange(variable.owns_entry_, false)) delete[] variable.entry_;
  variable.entry_ = nullptr;
}

char* Variables::entry_of(Variable& variable) {
  if (variable.entry_ != nullptr) return variable.entry_;
  const std::string_view text = variable.value_.text();
  variable.entry_ = new char[variable.name.size() + text.size() + 2];
  variable.owns_entry_ = true;
  char* next = std::copy(variable.name.begin(), variable.name.end(), variable.entry_);
  *next++ = '=';
  *std::copy(text.begin(), text.end(), next) = '\0';
  return variable.entry_;
}

char* const* Variables::environment() {
  if (!environment_is_stale_) return environment_.data();
  environment_.clear();
  environment_.reserve(listed_for_export_.size() + 1);
  for (Variable* variable : listed_for_export_) {
    if (variable->is_exported() && variable->value_.is_set()) {
      environment_.push_back(entry_of(*variable));
    }
  }
  environment_.push_back(nullptr);
  environment_is_stale_ = false;
  return environment_.data();
}

const char* Variables::exported_text(std::string_view name) {
  Variable* variable = table_.find(name);
  if (variable == nullptr || !variable->is_exported() || !variable->value_.is_set()) return nullptr;
  return entry_of(*variable) + name.size() + 1;
}

}  // namespace spry::state
