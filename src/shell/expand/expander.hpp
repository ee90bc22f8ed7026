#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/arena.hpp"
#include "shell/arith/program.hpp"
#include "shell/expand/builder.hpp"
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
  virtual bool substitute_process(const syntax::Node* /*commands*/, bool /*is_output*/,
                                  std::string_view& /*path*/) {
    return false;
  }

  virtual std::optional<std::string_view> home_directory(std::string_view user) = 0;

  /// For ${v@P}: what a prompt's escapes and expansions make of `text`.
  virtual std::string_view expand_prompt(std::string_view text) { return text; }

 protected:
  ~Substituter() = default;
};

/// The forms of word that have a path of their own.
enum class Shape : std::uint8_t {
  unknown,
  constant,         // Empty, or one literal that is not a file name pattern.
  variable,         // $name
  quoted_variable,  // "$name"
  all_parameters,   // "$@"
  arithmetic,       // $(( )), quoted or not.
  one_part,
  general,
};

/// How much an error ends in bash. Under POSIX each one ends the shell.
enum class Severity : std::uint8_t {
  command,  // Only a command that asked for the work, such as `let`; in a word, as `line`.
  line,     // The command that the shell last read.
  shell,
};

using Fields = std::span<const std::string_view>;

/// Turns words into text, fields and patterns. A function that returns bool gives false, after
/// reporting why, for an expansion error.
class Expander final : private arith::Resolver {
 public:
  /// Fields and other temporaries go in `arena`, which the caller releases.
  Expander(state::State& state, io::Table& io, Substituter& substituter, Arena& arena)
      : state_(state), io_(io), substituter_(substituter), arena_(arena) {}

  state::State& state() const { return state_; }
  Arena& arena() const { return arena_; }
  bool takes_shortcuts() const { return state_.variables.shortcuts().interpreter; }

  /// After an error in a word or an assignment: sets the status, and gives Flow::error or
  /// Flow::abandon.
  [[gnu::cold]] state::Flow failure();

  /// The same for (( )), [[ ]] or a built-in, where some errors only fail that command: for those
  /// it sets the status to 1, and gives Flow::next.
  [[gnu::cold]] state::Flow failure_of_command();

  /// Reports an error, and gives false.
  [[gnu::cold]] bool fail(io::Pieces pieces, Severity severity = Severity::line);

  static Shape shape_of(const syntax::Word& word) {
    if (word.shape == 0) [[unlikely]]
      word.shape = static_cast<std::uint8_t>(classify(word));
    return static_cast<Shape>(word.shape);
  }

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

  /// Without splitting or matching. The result is not followed by a NUL, and is valid until the
  /// next expansion or change to a variable.
  bool text(const syntax::Word& word, std::string_view& result) {
    const Shape shape = shape_of(word);
    if (shape == Shape::constant) {
      result = word.count == 0 ? std::string_view("") : word.first->text();
      return true;
    }
    if (shape == Shape::variable || shape == Shape::quoted_variable) {
      const state::Value& value = variable(*word.first).value();
      result = value.text();
      if (value.is_set()) return true;
    }
    return build_text(word.parts(), result);
  }

  /// Like `text`, but the result is never a part of a variable.
  bool join(std::span<const syntax::Part> parts, std::string_view& result);

  /// The pattern of a word that has been used before and has no expansions; otherwise null.
  const pattern::Glob* known_pattern(const syntax::Word& word) {
    const auto* known = static_cast<const KnownPatterns*>(word.compiled);
    return known != nullptr ? known->by_utf8[state_.variables.is_utf8() ? 1 : 0] : nullptr;
  }

  /// Null after an error.
  const pattern::Glob* pattern(const syntax::Word& word);

  bool arithmetic(const syntax::Part& part, std::int64_t& result);

  /// These two have no effect. They give false where a word might not be exactly one field, or
  /// where finding out takes real work.
  bool peek_field(const syntax::Word& word, std::string_view& result);
  bool peek_integer_field(const syntax::Word& word, std::int64_t& result);

  state::Variable& variable(const syntax::Part& part) {
    if (part.resolved == nullptr) [[unlikely]]
      part.resolved = &state_.variables[part.text()];
    return *static_cast<state::Variable*>(part.resolved);
  }

  state::Variable& variable(const syntax::Assignment& assignment) {
    if (assignment.resolved == nullptr) [[unlikely]]
      assignment.resolved = &state_.variables[assignment.name];
    return *static_cast<state::Variable*>(assignment.resolved);
  }

  /// Assigns, or reports that the variable is read-only.
  template <typename Content>
  bool assign(state::Variable& target, Content content) {
    return state_.variables.assign(target, content) || refuse_readonly(target);
  }
  [[gnu::cold]] bool refuse_readonly(const state::Variable& target);

  /// The unit whose words are being expanded, where what is compiled from them is kept.
  syntax::Unit* unit = nullptr;

 private:
  struct KnownPatterns {
    const pattern::Glob* by_utf8[2];
  };
  struct CompiledArithmetic;
  class ArithmeticEnvironment;

  using Text = std::optional<std::string_view>;

  static Shape classify(const syntax::Word& word);

  bool push_fields(const syntax::Word& word);
  bool build_text(std::span<const syntax::Part> parts, std::string_view& result);
  bool add_parts(std::span<const syntax::Part> parts, Builder& builder, Origin of_literals);
  bool add_part(const syntax::Part& part, Builder& builder);
  void add_tilde(const syntax::Part& part, bool slash_follows, Builder& builder);
  bool part_text(const syntax::Part& part, std::string_view& result);
  Text home_directory(std::string_view user);
  std::string_view decimal(std::int64_t number);

  bool add_parameter(const syntax::Part& part, Builder& builder);
  bool add_each_parameter(const syntax::Part& part, Builder& builder);
  bool parameter_text(const syntax::Part& part, std::string_view& result);
  Text parameter_value(const syntax::Part& part);
  Text special_parameter_value(const syntax::Part& part);
  std::string_view join_parameters();
  bool supply_missing(const syntax::Part& part, std::string_view& result);
  bool trim(const syntax::Part& part, std::string_view& text);
  bool trim_by_variable_pattern(const syntax::Part& part, std::string_view& text);
  bool trim_each(const syntax::Part& part, Fields& items);
  [[gnu::cold]] bool allow_unset(std::string_view name);

  void* resolve(std::string_view name) override { return &state_.variables[name]; }
  const CompiledArithmetic& compile_arithmetic(const syntax::Word& expression);
  bool peek_integer(const syntax::Part& part, std::int64_t& result);
  bool arithmetic_from_text(const syntax::Word& expression, std::int64_t& result);
  [[gnu::cold]] bool fail_arithmetic(const syntax::Word& expression, std::string_view why);

  state::State& state_;
  io::Table& io_;
  Substituter& substituter_;
  Arena& arena_;
  Workspace space_;
  Severity severity_ = Severity::shell;
};

}  // namespace spry::expand
