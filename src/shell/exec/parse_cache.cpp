#include "shell/exec/parse_cache.hpp"

#include <algorithm>

namespace spry::exec {

namespace {

constexpr std::size_t longest_eval = 512;
constexpr std::size_t eval_places = 64;
constexpr std::size_t most_kept_bytes = std::size_t{4} * 1024 * 1024;

}  // namespace

const ParsedText* ParseCache::pass_known(const KnownFile& file, syntax::Parser& parser) {
  const auto known = std::ranges::lower_bound(file.commands, parser.line(), {}, &ParsedText::line);
  const bool fits = known != file.commands.end() && known->line == parser.line() &&
                    known->grammar == grammar_of(parser.options());
  return fits && parser.skip_text(known->text) ? &*known : nullptr;
}

void ParseCache::keep(KnownFile& file, syntax::Parser& parser, std::uint32_t line,
                      const syntax::Node& command, const Ref<syntax::Unit>& unit) {
  constexpr std::size_t overhead = 128;
  const std::string_view text = parser.last_text();
  // One that the end of the file has ended might go on next time.
  if (!text.ends_with('\n') || parser.has_warning() || parser.has_met_end() ||
      kept_bytes_ > most_kept_bytes)
    return;
  ParsedText parsed{unit->arena.copy(text), line, grammar_of(parser.options()), &command, unit};
  kept_bytes_ += text.size() + overhead;
  const auto place = std::ranges::lower_bound(file.commands, line, {}, &ParsedText::line);
  if (place == file.commands.end() || place->line != line) {
    file.commands.insert(place, std::move(parsed));
    return;
  }
  kept_bytes_ -= place->text.size() + overhead;
  *place = std::move(parsed);
}

const ParsedText* ParseCache::of_eval(std::string_view text, std::string_view origin,
                                      const syntax::ParserOptions& options) {
  if (text.size() > longest_eval) return nullptr;
  if (evals_.empty()) evals_.resize(eval_places);
  const std::uint32_t hash = hash_text(text) + options.first_line;
  Eval& place = evals_[hash % eval_places];
  if (std::exchange(place.hash, hash) != hash) return nullptr;
  ParsedText& parsed = place.parsed;
  if (!parsed.unit || parsed.line != options.first_line || parsed.grammar != grammar_of(options) ||
      parsed.unit->origin.data() != origin.data() || parsed.text != text) {
    auto unit = make_ref<syntax::Unit>();
    unit->origin = origin;
    syntax::TextSource source(text);
    syntax::Parser parser(source, options);
    const syntax::Node* command = parser.next(unit->arena).command;
    if (command != nullptr && (!parser.chunk_is_spent() || parser.has_warning())) command = nullptr;
    parsed = {unit->arena.copy(text), options.first_line, grammar_of(options), command, unit};
  }
  return parsed.command != nullptr ? &parsed : nullptr;
}

}  // namespace spry::exec
