#pragma once

#include "base/function_ref.hpp"
#include "shell/builtins/builtin.hpp"
#include "shell/expand/assignments.hpp"
#include "shell/syntax/tree.hpp"

/// bash's built-ins for variables.
namespace spry::builtins {

Result run_declare(Context& context, Arguments arguments);
Result run_bash_local(Context& context, Arguments arguments);
Result run_bash_export(Context& context, Arguments arguments);
Result run_bash_readonly(Context& context, Arguments arguments);
Result run_bash_unset(Context& context, Arguments arguments);
Result run_bash_getopts(Context& context, Arguments arguments);
Result run_let(Context& context, Arguments arguments);

/// For an argument name=(words) of a declaration built-in, which bash declares and assigns while it
/// expands the command. The built-in then gets only the name. `so_far` starts with the built-in's
/// own name. After false, Expander::failure says how to go on.
bool assign_declared_list(Context& context, Arguments so_far, const syntax::Assignment& assignment,
                          FunctionRef<void(expand::List)> show);

}  // namespace spry::builtins
