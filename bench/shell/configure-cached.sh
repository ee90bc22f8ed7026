# The same with its cache filled.
# program: autoconf
# setup: CONFIG_SHELL=$SH "$SH" "$PROJECT/configure" -C
# shellcheck shell=sh
CONFIG_SHELL=$SH "$SH" "$PROJECT/configure" -C --quiet && cat config.h
