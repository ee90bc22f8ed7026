// The part of Variables that deals with the environment of programs.

#include <algorithm>
#include <cstring>

#include "shell/state/variables.hpp"

namespace spry::state {

void Variables::import(char** environment) {
  std::size_t count = 0;
  while (environment[count] != nullptr) ++count;
  listed_for_export_.reserve(count + 8);
  for (char** entry = environment; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t length = name_length(text);
    if (length != 0 && (*entry)[length] == '=') {
      import_entry(*entry, text, length);
    } else if (foreign_entries_ == nullptr) {
      foreign_entries_ = entry;
    }
  }
}

void Variables::import_entry(char* entry, std::string_view text, std::size_t name_size) {
  Variable& variable = table_.intern(text.substr(0, name_size));
  list_for_export(variable);
  if (variable.has(Variable::computed)) return;
  variable.value_.borrow(text.substr(name_size + 1));
  variable.entry_ = entry;
}

void Variables::import_foreign() {
  char** entry = std::exchange(foreign_entries_, nullptr);
  if (depth_ != 0) return;  // The shell that started this one has dropped them.
  for (; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t length = text.find('=');
    if (length != 0 && length != std::string_view::npos && length != name_length(text)) {
      import_entry(*entry, text, length);
    }
  }
}

void Variables::drop_entry(Variable& variable) {
  if (std::exchange(variable.owns_entry_, false)) delete[] variable.entry_;
  variable.entry_ = nullptr;
}

/// bash passes on the innermost binding that is exported and has a value.
std::optional<std::string_view> Variables::text_for_export(Variable& variable) {
  if (variable.is_exported() && variable.value_.is_set()) return variable.value_.text();
  if (!settings_.rules->locals_are_separate) return std::nullopt;
  if (variable.is_exported() && variable.is_set()) {
    if (const Reference* reference = variable.reference()) return reference->text();
    if (variable.is_array()) return std::nullopt;
    return computed_value(variable)->text();
  }
  for (std::uint32_t next = variable.hidden_; next != 0; next = locals_[next - 1].hidden) {
    const Saved& hidden = locals_[next - 1];
    if ((hidden.attributes & Variable::exported) != 0 && hidden.value.is_set()) {
      return hidden.value.text();
    }
  }
  return std::nullopt;
}

/// Null if programs do not get it.
char* Variables::entry_of(Variable& variable) {
  if (variable.has(Variable::computed) && !variable.value_.is_set()) drop_entry(variable);
  if (variable.entry_ != nullptr) return variable.entry_;
  const std::optional<std::string_view> text = text_for_export(variable);
  if (!text) return nullptr;
  variable.entry_ = new char[variable.name.size() + text->size() + 2];
  variable.owns_entry_ = true;
  char* next = std::copy(variable.name.begin(), variable.name.end(), variable.entry_);
  *next++ = '=';
  *std::copy(text->begin(), text->end(), next) = '\0';
  return variable.entry_;
}

char* const* Variables::environment() {
  if (!environment_is_stale_) return environment_.data() + 1;
  environment_.reserve(listed_for_export_.size() + 2);
  environment_.assign(1, nullptr);
  bool has_computed = false;
  for (Variable* listed : listed_for_export_) {
    Variable& variable = *listed;
    if (settings_.rules->exports_program_path && same_text(variable.name, "_")) continue;
    char* const entry = entry_of(variable);
    if (entry == nullptr) continue;
    environment_.push_back(entry);
    has_computed |= variable.has(Variable::computed);
  }
  environment_.push_back(nullptr);
  environment_is_stale_ = has_computed;
  return environment_.data() + 1;
}

char* const* Variables::environment_for(std::string_view program) {
  char* const* const entries = environment();
  if (!settings_.rules->exports_program_path) return entries;
  program_entry_.clear();
  program_entry_.append("_=");
  program_entry_.append(program);
  program_entry_.push_back('\0');
  environment_[0] = program_entry_.data();
  return environment_.data();
}

const char* Variables::exported_text(std::string_view name) {
  Variable* variable = table_.find(name);
  if (variable == nullptr || !variable->is_listed_for_export_) return nullptr;
  const char* entry = entry_of(*variable);
  return entry != nullptr ? entry + name.size() + 1 : nullptr;
}

void Variables::hide_uninherited(bool keeps_foreign) {
  // Entries first, because a computed one may depend on other variables.
  environment();
  table_.for_each([&](Variable& variable) {
    char* const entry = keeps_foreign || is_name(variable.name) ? variable.entry_ : nullptr;
    if (entry == nullptr ? !variable.exists() : is_only_exported(variable)) return;
    Value inherited;
    if (entry != nullptr) inherited.set(std::string_view(entry + variable.name.size() + 1));
    prepare_change(variable);
    invalidate_dependents(variable);
    variable.value_ = std::move(inherited);
    variable.compound_ = {};
    variable.hidden_ = 0;
    variable.attributes_ &= Variable::has_role;
    if (entry != nullptr) variable.attributes_ |= Variable::exported;
  });
  Variable& line = named("LINENO");
  prepare_change(line);
  line.value_.unset();
  line.attributes_ |= Variable::computed;
  environment_is_stale_ = true;
  joins_stars = false;
  forget_locations();
}

}  // namespace spry::state
