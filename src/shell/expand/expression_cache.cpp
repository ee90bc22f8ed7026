#include "shell/expand/expression_cache.hpp"

namespace spry::expand {

ExpressionCache::Entry* ExpressionCache::find(std::string_view text, state::Variables& variables) {
  constexpr std::size_t longest_kept = 512;
  if (text.size() > longest_kept) return nullptr;
  if (!entries_) entries_ = std::make_unique<std::array<Entry, 64>>();
  const std::uint32_t hash = hash_text(text);
  Entry& entry = (*entries_)[hash % entries_->size()];
  if (entry.is_running) return nullptr;
  if (!entry.program.code.empty() && same_text(entry.program.source, text)) return &entry;
  if (std::exchange(entry.last_hash, hash) != hash) return nullptr;
  entry.program = {};
  entry.pins.clear();
  entry.arena.clear();
  PinningResolver resolver(variables, entry);
  entry.program =
      arith::compile(entry.arena.copy(text), arith::Grammar::extended, entry.arena, resolver);
  return &entry;
}

}  // namespace spry::expand
