#pragma once

#include "shell/builtins/builtin.hpp"

/// bash's lists of variables and functions.
namespace spry::builtins {

/// `declare -p name`.
void print_declaration(Context& context, const state::Variable& variable);

/// Those of the `kind` of array, if that is not 0, that have any of the `attributes`, if those are
/// not 0. In POSIX mode, `as_command` starts each line with the running built-in's name.
void list_declarations(Context& context, state::Variable::Attributes attributes,
                       state::Variable::Attributes kind, bool as_command);

/// Its definition unless `name_only`, and a line of `declare` if that is needed or has attributes.
void print_function(Context& context, const state::Command& command, bool name_only);

/// Those that have any of the `attributes`, or all for 0.
void list_functions(Context& context, state::Command::Attributes attributes, bool names_only,
                    bool as_command);

/// `set` without arguments.
void list_definitions(Context& context);

}  // namespace spry::builtins
