#pragma once

#include <string_view>

#include "shell/builtins/builtin.hpp"
#include "shell/builtins/invocation.hpp"

namespace spry::builtins {

/// Reads options for `set` or for the shell itself. They take effect only if all are right.
class OptionParser {
 public:
  OptionParser(Context& context, Arguments words, bool is_invocation)
      : context_(context), state_(context.state), is_invocation_(is_invocation) {
    result.operands = words;
  }

  /// False after a report.
  bool parse();

  Invocation result;
  bool saw_double_dash = false;

 private:
  bool parse_words();
  std::string_view take_word();
  bool apply_letters(std::string_view letters, bool on);
  bool apply_letter(char letter, bool on);
  bool apply_name(bool on);
  bool apply_shopt(bool on);
  bool apply(state::Option option, bool on);
  bool reject(io::Pieces as_given, std::string_view option);

  Context& context_;
  state::State& state_;
  bool is_invocation_;
};

/// Null if the running dialect has no option of that name.
const state::OptionName* find_option(const state::State& state, std::string_view name);

}  // namespace spry::builtins
