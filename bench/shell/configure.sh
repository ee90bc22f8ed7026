# An autoconf and libtool configure from cold, which is mostly the compiler.
# program: autoconf
# shellcheck shell=sh
CONFIG_SHELL=$SH "$SH" "$PROJECT/configure" --quiet && cat config.h
