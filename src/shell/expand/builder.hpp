#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "base/buffer.hpp"
#include "shell/state/state.hpp"

namespace spry::expand {

/// Stacks for words under construction. A command substitution in the middle of a word builds
/// its own words on top, so positions in them are kept as offsets.
struct Workspace {
  struct Range {
    std::size_t start;
    std::size_t end;
  };

  Buffer text;
  std::vector<std::string_view> fields;
  std::vector<Range> quoted;
  std::vector<state::Element> elements;
  Buffer pattern;  // Not a stack: for work that expands nothing meanwhile.
};

/// Where a piece of a word came from, which decides what is done to it.
enum class Origin : std::uint8_t {
  quoted,
  literal,    // May be a pattern.
  expansion,  // May be a pattern, and is split.
};

/// Whether unquoted `text` could make its field a pattern.
bool may_be_pattern(std::string_view text, const state::State& state);

/// Collects the pieces of a word as one text, as one pattern, or as fields.
class Builder {
 public:
  enum class Goal : std::uint8_t {
    text,
    fields,
    // In these, what is quoted is escaped.
    pattern,
    regex,
    replacement,  // That of ${v/p/r}.
  };

  Builder(Goal goal, Workspace& space, state::State& state, Arena& arena)
      : space_(space), state_(state), arena_(arena), start_(space.text.size()), goal_(goal) {}
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder() {
    space_.text.truncate(start_);
    forget_quoted();
  }

  Goal goal() const { return goal_; }

  /// `piece` must not lie in the workspace.
  void add(std::string_view piece, Origin origin) {
    if (goal_ == Goal::text) {
      space_.text.append(piece);
    } else {
      add_with_meaning(piece, origin);
    }
  }

  void add_joined(std::span<const std::string_view> items, std::string_view joiner, Origin origin) {
    for (const std::string_view& item : items) {
      if (&item != items.data()) add(joiner, origin);
      add(item, origin);
    }
  }

  /// The first item continues the present field, and the last may be continued.
  void add_fields(std::span<const std::string_view> items, Origin origin) {
    for (const std::string_view& item : items) {
      if (&item != items.data()) end_field();
      add(item, origin);
    }
  }

  /// Makes a field, however empty, as "${v-}" does.
  void keep_field() { has_begun_ = is_kept_ = true; }

  /// Its fields stay as they are, even if they are patterns.
  void forgo_paths() { matches_paths_ = false; }

  /// Says that a quoted list had no items.
  void note_empty_list() { has_empty_list_ = true; }
  bool is_only_empty_list() const { return has_empty_list_ && !is_kept_ && result().empty(); }

  /// Ends the field, if one has begun, and pushes it or the paths that it matches.
  void end_field();

  /// If not, either a search failed with `error`, or failglob is on and `unmatched` found nothing.
  bool found_paths() const { return error_ == 0 && unmatched_.empty(); }
  int error() const { return error_; }
  std::string_view unmatched() const { return unmatched_; }

  /// The text or pattern. It outlives the builder, until the workspace is next used.
  std::string_view result() const { return space_.text.view_from(start_); }

  bool is_in_operand = false;  // Of ${v-w} or ${v+w}.

 private:
  void add_with_meaning(std::string_view piece, Origin origin);
  void add_escaped(std::string_view piece);
  void add_unquoted(std::string_view piece);
  void split(std::string_view piece);
  bool replace_with_paths();

  void forget_quoted() {
    for (; quoted_ranges_ > 0; --quoted_ranges_) space_.quoted.pop_back();
  }

  Workspace& space_;
  state::State& state_;
  Arena& arena_;
  std::size_t start_;
  std::size_t quoted_ranges_ = 0;
  std::string_view unmatched_;
  int error_ = 0;
  Goal goal_;
  bool has_begun_ = false;  // The field exists, even if it is empty.
  bool matches_paths_ = true;
  bool has_wildcard_ = false;
  bool has_empty_list_ = false;
  bool is_kept_ = false;
  bool follows_white_space_ = false;  // Which ended a field, so a delimiter now ends none.
};

}  // namespace spry::expand
