#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "base/arena.hpp"
#include "base/restore.hpp"
#include "base/stack_guard.hpp"
#include "shell/syntax/here_documents.hpp"
#include "shell/syntax/input.hpp"
#include "shell/syntax/parser_options.hpp"
#include "shell/syntax/scratch.hpp"
#include "shell/syntax/syntax_error.hpp"
#include "shell/syntax/tree.hpp"

namespace spry::syntax {

/// How deep commands, substitutions and expansions may lie inside one another.
constexpr std::uint32_t nesting_limit = 2500;

/// How deep a `$((` that means `$( (` may lie inside others: each level is read twice.
constexpr std::uint32_t reread_limit = 6;

/// A place in the input, for messages.
struct Place {
  const char* at = nullptr;
  std::uint32_t line = 0;
};

/// What all the readers of one complete command share. After a failure they act as if the input
/// had ended, and return trees that nobody looks at.
class Workspace {
 public:
  Workspace(Arena& tree_arena, const ParserOptions& options, SyntaxError& error)
      : arena(tree_arena),
        aliases(options.aliases != nullptr && options.aliases->any() ? options.aliases : nullptr),
        is_bash(options.dialect == Dialect::bash),
        follows_posix(!is_bash || options.posix_mode),
        decodes_unicode(!is_bash || options.is_utf8),
        extglob(options.extglob),
        error_(error) {}

  Arena& arena;
  const AliasLookup* const aliases;  // Null if there are none.
  const bool is_bash;
  const bool follows_posix;  // Where bash has a POSIX mode that differs.
  const bool decodes_unicode;
  bool extglob;
  bool in_document = false;
  bool has_process = false;  // The words of the innermost command hold a process substitution.
  SyntaxError::Context context = SyntaxError::Context::command;
  std::uint32_t rereads = 0;                // The deepest nest of rereads in the current `$((`.
  std::uint32_t unended_document_line = 0;  // Of a here-document that took the rest of the input.
  std::uint32_t padded_delimiter_line = 0;  // Where that one would have ended, but for blanks.
  std::uint32_t unended_last_line = 0;
  std::string_view unended_delimiter;
  HereDocuments orphans;  // Those whose `$( )` ended before their line did.
  Suspects suspects;
  Scratch items;
  Scratch text;

  bool failed() const { return failed_; }

  /// Arena::copy, without a call for short texts.
  std::string_view copy(std::string_view original) {
    char* bytes = arena.allocate_array<char>(original.size() + 1);
    move_bytes(bytes, original.data(), original.size());
    bytes[original.size()] = '\0';
    return {bytes, original.size()};
  }

  void set_text(Part& part, std::string_view original, const Input& input) {
    if (original.size() > UINT32_MAX) [[unlikely]]
      fail_too_long(input);
    part.size = static_cast<std::uint32_t>(original.size());
    part.bytes = copy(original).data();
  }

  /// Only the first failure is kept.
  [[gnu::cold]] void fail(const Input& input, Place place,
                          std::initializer_list<std::string_view> message);

  /// Calls `read`, which has an input of its own. Returns false, and forgets it, after a failure.
  template <typename Reader>
  bool attempt(Reader read) {
    if (failed_) return false;
    const std::size_t mark = items.size();
    const Restore outer_orphans(orphans, HereDocuments{});
    read();
    if (!failed_) return true;
    items.truncate(mark);
    text.truncate(0);
    failed_ = false;
    return false;
  }

  /// Why the last attempt failed.
  std::string_view forgiven_message() const { return error_.message; }

  /// The input ended inside a quotation or expansion that began on `line`.
  [[gnu::cold]] void fail_unclosed(const Input& input, std::string_view opener,
                                   std::string_view closer, std::uint32_t line);

  bool has_warning() const {
    return (is_bash ? unended_document_line : padded_delimiter_line) != 0;
  }

  /// Describes a here-document that missed its end, in a command that is valid all the same.
  [[gnu::cold]] void warn_of_unended_document();
  void blame_next_line() { ++error_.line; }

  /// Moves a failure in text cut out of `input` to `place`, if they are on one line.
  [[gnu::cold]] void relocate_failure(const Input& input, Place place);

  /// Remembers a character of `word` that only looks like shell syntax, to explain a failure.
  void note_strays(std::string_view word, std::uint32_t line);

  /// Lets a stray in an earlier command explain the failure, if this one has none.
  void recall_stray() {
    if (stray_.description == nullptr) stray_ = suspects.stray;
  }

  /// Calls `read` one level further down, on a further stack if need be. Fails past the limit.
  template <typename Reader>
  auto nested(const Input& input, Reader read) {
    const Restore depth(depth_, depth_ + 1);
    if (depth_ > nesting_limit) fail_too_deep(input);
    return stack_is_low() ? on_fresh_stack(read) : read();
  }

 private:
  [[gnu::cold]] void add_likely_causes();
  [[gnu::cold]] void fail_too_long(const Input& input);
  [[gnu::cold]] void fail_too_deep(const Input& input);

  SyntaxError& error_;
  Stray stray_;  // The first in this command.
  std::uint32_t depth_ = 0;
  bool failed_ = false;
};

}  // namespace spry::syntax
