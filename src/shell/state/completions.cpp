#include "shell/state/completions.hpp"

namespace spry::state {

Completions::Rules& Completions::edit() {
  if (!shared_) shared_ = make_ref<Shared>();
  if (shared_->is_shared()) shared_ = make_ref<Shared>(*shared_);
  return shared_->rules;
}

void Completions::set(std::string_view command, CompletionRule rule) {
  CompletionRule& place = edit()[std::string(command)];
  rule.serial = place.serial != 0 ? place.serial : ++shared_->last_serial;
  place = std::move(rule);
}

}  // namespace spry::state
