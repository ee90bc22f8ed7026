#ifdef SPRY_HAVE_LIBEDIT

#include "shell/interactive/bindings.hpp"

#include <span>

namespace spry::interactive {
namespace {

struct Binding {
  const char* keys;
  const char* action;
};

// KeyDecoder's keys mean the same in every mode.
constexpr Binding common_bindings[] = {
    {"^A", "ed-move-to-beg"},     {"^B", "ed-prev-char"},    {"^E", "ed-move-to-end"},
    {"^F", "ed-next-char"},       {"^N", "ed-next-history"}, {"^P", "ed-prev-history"},
    {"^]", "em-next-word"},       {"^^", "ed-prev-word"},    {"^_", "ed-delete-next-char"},
    {"^R", "em-inc-search-prev"}, {"^I", "spry-complete"},   {"^L", "ed-clear-screen"},
    {"\034", "spry-insert"},
};
constexpr Binding emacs_bindings[] = {
    {"^W", "ed-delete-prev-word"}, {"^U", "vi-kill-line-prev"}, {"^X^E", "spry-edit"},
    {"\\e.", "spry-last-word"},    {"\\e_", "spry-last-word"},
};
constexpr Binding vi_command_bindings[] = {
    {"\\\\", "spry-vi-complete"},
    {"=", "spry-vi-complete"},
    {"*", "spry-vi-complete"},
    {"v", "spry-edit"},
};

void bind_all(EditLine* line, std::span<const Binding> bindings) {
  for (const Binding& each : bindings) el_set(line, EL_BIND, each.keys, each.action, nullptr);
}

void bind_in_command_mode(EditLine* line, std::span<const Binding> bindings) {
  for (const Binding& each : bindings) el_set(line, EL_BIND, "-a", each.keys, each.action, nullptr);
}

}  // namespace

void bind_keys(EditLine* line, bool vi) {
  el_set(line, EL_EDITOR, vi ? "vi" : "emacs");
  bind_all(line, common_bindings);
  if (vi) {
    bind_in_command_mode(line, common_bindings);
    bind_in_command_mode(line, vi_command_bindings);
  } else {
    bind_all(line, emacs_bindings);
  }
  el_source(line, nullptr);
}

}  // namespace spry::interactive

#endif
