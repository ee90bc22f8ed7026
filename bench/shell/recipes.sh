# make running 400 one-line recipes.
# program: make
# shellcheck shell=sh
rm -rf parts && mkdir parts
make -s -r -f "$PROJECT/recipes.mk" SHELL="$SH" && cat parts/*.h | cksum
