#include "shell/utilities/awk/reader.hpp"

#include "base/text.hpp"

namespace spry::utilities::awk {

Terminator::Terminator(Context& context, std::string_view text) : text_(text) {
  if (text == "\\") refuse(disputed);
  if (text.size() <= 1) return;
  pattern_ = context.pattern(text);
  if (pattern_->has_assertion || pattern_->regex->first.accepts) refuse(disputed);
}

std::optional<std::string_view> Reader::next_match(Context& context, const Pattern& pattern) {
  // The real programs match within what they have read so far.
  if (size_ >= block_size && !pattern.regex->is_literal) refuse(disputed);
  if (!context.find(pattern, rest_)) return cut(rest_.size(), rest_.size());
  return cut(context.start(), context.end());
}

std::optional<std::string_view> Reader::next_paragraph() {
  if (rest_.starts_with('\n')) {
    if (position() != 0) refuse(disputed);  // RS has just been changed.
    cut(0, rest_.find_first_not_of('\n'));
    if (rest_.empty()) return std::nullopt;
  }
  const std::size_t end = find_text(rest_, "\n\n");
  if (end != rest_.npos) return cut(end, rest_.find_first_not_of('\n', end));
  return cut(rest_.size() - (rest_.ends_with('\n') ? 1 : 0), rest_.size());
}

}  // namespace spry::utilities::awk
