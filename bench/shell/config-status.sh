# Writing configure's files again.
# program: autoconf
# setup: CONFIG_SHELL=$SH "$SH" "$PROJECT/configure"
# shellcheck shell=sh
rm config.h && "$SH" config.status --quiet && cat config.h version.txt
