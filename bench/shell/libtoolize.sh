# libtoolize, a large script of shell and small utilities.
# program: libtool
# setup: cp "$PROJECT/configure.ac" .
# shellcheck shell=sh
rm -rf support macros
"$SH" "$(command -v libtoolize)" --copy --install --quiet && cksum support/* macros/*
