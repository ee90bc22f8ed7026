#include "shell/expand/builder.hpp"

#include <span>

#include "shell/expand/pathnames.hpp"
#include "shell/pattern/glob.hpp"
#include "shell/pattern/regex/quoting.hpp"

namespace spry::expand {

bool may_be_pattern(std::string_view text, const state::State& state) {
  return has_wildcard(text) ||
         (state.options.has(state::Shopt::extglob) && text.find('(') != std::string_view::npos);
}

void Builder::add_escaped(std::string_view piece) {
  if (goal_ == Goal::pattern) return pattern::append_quoted(space_.text, piece);
  if (goal_ == Goal::regex) return regex::append_quoted(space_.text, piece, result());
  for (const char c : piece) {
    if (c == '&' || c == '\\') space_.text.push_back('\\');
    space_.text.push_back(c);
  }
}

void Builder::add_with_meaning(std::string_view piece, Origin origin) {
  if (goal_ != Goal::fields)
    return origin == Origin::quoted ? add_escaped(piece) : space_.text.append(piece);
  if (origin == Origin::expansion) return split(piece);
  if (origin == Origin::literal) return add_unquoted(piece);
  space_.quoted.push_back({space_.text.size(), space_.text.size() + piece.size()});
  ++quoted_ranges_;
  space_.text.append(piece);
  has_begun_ = true;
}

void Builder::add_unquoted(std::string_view piece) {
  has_wildcard_ |= may_be_pattern(piece, state_);
  space_.text.append(piece);
  has_begun_ |= !piece.empty();
}

void Builder::split(std::string_view piece) {
  using Kind = state::Separators::Kind;
  const state::Separators& separators = state_.variables.separators();
  while (!piece.empty()) {
    const std::size_t length = separators.span_of_field(piece);
    add_unquoted(piece.substr(0, length));
    piece.remove_prefix(length);
    if (piece.empty()) return;
    const auto separator = separators.match(piece);
    piece.remove_prefix(separator.length);
    if (separator.kind != Kind::white_space) {
      has_begun_ |= !follows_white_space_;
      end_field();
    } else if (has_begun_) {
      end_field();
      follows_white_space_ = true;
    }
  }
}

/// False if the field stands for itself.
bool Builder::replace_with_paths() {
  const std::string_view all = space_.text.view();
  Buffer& pattern = space_.pattern;
  pattern.clear();
  std::size_t done = start_;
  for (const auto [start, end] : std::span(space_.quoted).last(quoted_ranges_)) {
    pattern.append(all.substr(done, start - done));
    pattern::append_quoted(pattern, all.substr(start, end - start));
    done = end;
  }
  pattern.append(all.substr(done));
  const std::size_t before = space_.fields.size();
  if (const int error = expand_pathnames(pattern.view(), state_, arena_, space_.fields))
    error_ = error;
  if (space_.fields.size() > before) return true;
  const bool fails = state_.options.has(state::Shopt::failglob);
  if (!fails && !state_.options.has(state::Shopt::nullglob)) return false;
  if (!is_pathname_pattern(pattern.view(), state_)) return false;
  if (fails && unmatched_.empty()) unmatched_ = arena_.copy(result());
  return true;
}

void Builder::end_field() {
  follows_white_space_ = false;
  if (!has_begun_) return;
  const bool may_match =
      has_wildcard_ && matches_paths_ && !state_.options.has(state::Option::noglob);
  if (!may_match || !replace_with_paths()) space_.fields.push_back(arena_.copy(result()));
  space_.text.truncate(start_);
  forget_quoted();
  has_begun_ = has_wildcard_ = has_empty_list_ = is_kept_ = false;
}

}  // namespace spry::expand
