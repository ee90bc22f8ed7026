#pragma once

#include "shell/expand/expander.hpp"

namespace spry::expand {

/// The directory, or the part as it was written if it names none.
std::string_view tilde_text(Expander& expander, const syntax::Part& part);

void add_tilde(Expander& expander, const syntax::Part& part, bool slash_follows, Builder& builder);

}  // namespace spry::expand
