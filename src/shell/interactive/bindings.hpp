#pragma once

#include <histedit.h>

namespace spry::interactive {

/// Puts libedit in emacs or vi mode, with the shell's keys and then those of ~/.editrc. The
/// functions named spry-* must have been added.
void bind_keys(EditLine* line, bool vi);

}  // namespace spry::interactive
