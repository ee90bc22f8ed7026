#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "base/arena.hpp"
#include "shell/expand/builder.hpp"
#include "shell/expand/characters.hpp"
#include "shell/expand/expression_cache.hpp"
#include "shell/expand/pattern_options.hpp"
#include "shell/expand/shape.hpp"
#include "shell/io/report.hpp"
#include "shell/io/table.hpp"
#include "shell/pattern/glob.hpp"
#include "shell/state/state.hpp"
#include "shell/syntax/tree.hpp"

namespace spry::expand {

/// What expansion needs from the evaluator. Results are put in the expander's arena.
class Substituter {
 public:
  /// The commands' output, without NULs and final newlines. False if expansion must stop.
  virtual bool substitute(const syntax::Node* commands, std::string_view& output) = 0;

  /// Starts <(commands), or >(commands) if `is_output`, and gives its /dev/fd path.
  virtual bool substitute_process(const syntax::Node* commands, bool is_output,
                                  std::string_view& path) = 0;

  /// That of the shell's own user if `user` is empty.
  virtual std::optional<std::string_view> home_directory(std::string_view user) = 0;

  /// For ${v@P}: what a prompt's escapes and expansions make of `text`.
  virtual std::string_view expand_prompt(std::string_view text) = 0;

  /// `$$` in a nested shell, which may have to detach to have one.
  virtual pid_t shell_pid() = 0;

 protected:
  ~Substituter() = default;
};

/// How much an error ends in bash. Under POSIX each one ends the shell.
enum class Severity : std::uint8_t {
  command,  // Only a command that asked for the work, such as `let`; in a word, as `line`.
  line,     // The command that the shell last read.
  shell,
};

using Fields = std::span<const std::string_view>;
using Text = std::optional<std::string_view>;

/// What a word without expansions has been compiled to, under each set of options.
struct KnownPatterns {
  pattern::GlobOptions options;
  const pattern::Glob* glob;
  const KnownPatterns* next;
};

/// Texts that are being expanded or evaluated inside one another: the values of variables in
/// arithmetic, subscripts and prompts.
struct Nesting {
  static constexpr int deepest = 1024;  // As in bash's arithmetic.

  int depth = 0;
  bool prompt_is_too_deep = false;  // A prompt hides its errors, so this tells those around it.
};

/// Turns words into text, fields and patterns, and holds what the expansions in this folder share.
/// A function that returns bool gives false, after reporting why, for an expansion error.
class Expander {
 public:
  /// Fields and other temporaries go in `arena`, which the caller releases.
  Expander(state::State& state, io::Table& io, Substituter& substituter, Arena& arena)
      : state_(state), io_(io), substituter_(substituter), arena_(arena) {
    arena.allocate(1);  // So that releasing a command's temporaries keeps the first block.
  }

  static Shape shape_of(const syntax::Word& word) { return expand::shape_of(word); }

  /// Collects fields from several words. Each is followed by a NUL.
  class FieldList {
   public:
    explicit FieldList(Expander& expander)
        : expander_(expander), fields_(expander.space_.fields), start_(fields_.size()) {}
    FieldList(const FieldList&) = delete;
    FieldList& operator=(const FieldList&) = delete;
    ~FieldList() {
      fields_.erase(fields_.begin() + static_cast<std::ptrdiff_t>(start_), fields_.end());
    }

    bool add(const syntax::Word& word) {
      if (shape_of(word) != Shape::constant) return expander_.push_fields(word);
      fields_.push_back(word.first->text());
      return true;
    }

    /// As one field, the way an assignment is expanded.
    bool add_whole(const syntax::Word& word);

    /// Valid until the next expansion.
    Fields so_far() const { return Fields(fields_).subspan(start_); }

    /// Valid until the arena is released.
    Fields finish() { return expander_.arena_.copy_array(so_far()); }

   private:
    Expander& expander_;
    std::vector<std::string_view>& fields_;
    std::size_t start_;
  };

  /// All the words' fields, as FieldList::finish gives them.
  bool fields(std::span<const syntax::Word> words, Fields& result);

  /// Without splitting or matching. The result is not followed by a NUL, and is valid until the
  /// next expansion or change to a variable.
  bool text(const syntax::Word& word, std::string_view& result) {
    const Shape shape = shape_of(word);
    if (shape == Shape::constant) {
      result = word.count == 0 ? std::string_view("") : word.first->text();
      return true;
    }
    if (is_variable(shape)) {
      const state::Value& value = variable(*word.first).value();
      result = value.text();
      if (value.is_set()) return true;
    }
    return build_text(word.parts(), result);
  }

  /// Like `text`, but the result is never a part of a variable.
  bool join(std::span<const syntax::Part> parts, std::string_view& result,
            Builder::Goal goal = Builder::Goal::text);

  /// Whether the word is sure to give one field, which is its text.
  bool is_one_field(const syntax::Word& word) {
    // A nameref may stand for name[@].
    return !may_split(word) && (shape_of(word) != Shape::quoted_variable ||
                                !variable(*word.first).has(state::Variable::nameref));
  }

  /// The right side of `=~`, in which what is quoted stands for itself.
  bool regex_text(const syntax::Word& word, std::string_view& result) {
    return join(word.parts(), result, Builder::Goal::regex);
  }

  /// The pattern of a word that has been used before and has no expansions; otherwise null.
  const pattern::Glob* known_pattern(const syntax::Word& word, PatternUse use = PatternUse::match) {
    const pattern::GlobOptions options = pattern_options(state_, use);
    const KnownPatterns* known = word.patterns;
    while (known != nullptr && known->options != options) known = known->next;
    return known != nullptr ? known->glob : nullptr;
  }

  /// Null after an error.
  const pattern::Glob* pattern(const syntax::Word& word, PatternUse use = PatternUse::match);

  /// These two have no effect. They give false where a word might not be exactly one field, or
  /// where finding out takes real work.
  bool peek_field(const syntax::Word& word, std::string_view& result);
  bool peek_integer_field(const syntax::Word& word, std::int64_t& result);

  /// The pieces of `text` and `join`. The text of a part does not lie in the workspace.
  bool part_text(const syntax::Part& part, std::string_view& result);
  bool add_parts(std::span<const syntax::Part> parts, Builder& builder, Origin of_literals);

  state::Variable& variable(const syntax::Part& part) {
    if (part.variable == nullptr) [[unlikely]]
      part.variable = &pin(part.text());
    return *part.variable;
  }

  state::Variable& variable(const syntax::Assignment& assignment) {
    if (assignment.variable == nullptr) [[unlikely]]
      assignment.variable = &pin(assignment.name);
    return *assignment.variable;
  }

  /// As name=content does. `content` is text or an integer.
  template <typename Content>
  [[gnu::always_inline]] bool assign(state::Variable& target, Content content) {
    return state_.variables.try_assign(target, content) || assign_with_care(target, content);
  }

  // Errors.

  /// After an error in a word or an assignment: sets the status, and gives Flow::error or
  /// Flow::abandon.
  [[gnu::cold]] state::Flow failure();

  /// The same for (( )), [[ ]] or a built-in, where some errors only fail that command: for those
  /// it sets the status to 1, and gives Flow::next.
  [[gnu::cold]] state::Flow failure_of_command();

  /// The same for a built-in whose errors end the shell under `set -e`, even if it is tested.
  [[gnu::cold]] state::Flow failure_of_builtin();

  /// These report an error, and give false.
  [[gnu::cold]] bool fail(io::Pieces pieces, Severity severity = Severity::line);
  [[gnu::cold]] bool refuse_readonly(const state::Variable& target);

  /// Says that the error just reported ends more than one command. Gives false.
  [[gnu::cold]] bool fail_line();

  /// Says that an error which a built-in has reported ends only that. Gives false.
  [[gnu::cold]] bool fail_command();

  /// Fails only under `set -u`.
  [[gnu::cold]] bool allow_unset(std::string_view name);

  /// Reports something that ends nothing. Gives true.
  [[gnu::cold]] bool warn(io::Pieces pieces);

  /// Whether `set -e` makes misuse of a variable end the shell, even in a tested command.
  bool is_strict() const;

  /// As `warn` and `fail`, for such misuse.
  [[gnu::cold]] bool object(io::Pieces pieces);
  [[gnu::cold]] bool reject(io::Pieces pieces, Severity severity = Severity::line);

  // What the expansions share.

  state::State& state() const { return state_; }
  Arena& arena() const { return arena_; }
  Substituter& substituter() const { return substituter_; }
  Workspace& workspace() { return space_; }
  Characters& characters() { return characters_; }
  ExpressionCache& expressions() { return expressions_; }
  Nesting& nesting() { return nesting_; }
  bool takes_shortcuts() const { return state_.variables.shortcuts().interpreter; }
  Builder builder(Builder::Goal goal) { return {goal, space_, state_, arena_}; }
  std::string_view decimal(std::int64_t number) { return arena_.copy(Decimal(number)); }

  /// The unit whose words are being expanded, where what is compiled from them is kept.
  syntax::Unit* unit = nullptr;

 private:
  state::Variable& pin(std::string_view name);
  bool assign_with_care(state::Variable& target, std::string_view text);
  bool assign_with_care(state::Variable& target, std::int64_t number);

  bool more_fields(Fields first, std::span<const syntax::Word> words, Fields& result);
  bool fields_with_late_paths(Fields first, std::span<const syntax::Word> words, Fields& result);
  bool push_fields(const syntax::Word& word);
  bool push_built_fields(const syntax::Word& word);
  bool push_brace_expansion(const syntax::Word& word);
  bool build_text(std::span<const syntax::Part> parts, std::string_view& result);
  bool add_part(const syntax::Part& part, Builder& builder);

  state::State& state_;
  io::Table& io_;
  Substituter& substituter_;
  Arena& arena_;
  Workspace space_;
  Characters characters_;
  ExpressionCache expressions_;
  Nesting nesting_;
  Severity severity_ = Severity::shell;
};

}  // namespace spry::expand
