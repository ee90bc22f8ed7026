# Compiling and linking a library through libtool.
# program: libtool
# setup: CONFIG_SHELL=$SH "$SH" "$PROJECT/configure"
# shellcheck shell=sh
set -e
for name in north south east west; do
  echo "int $name(void) { return ${#name}; }" >$name.c
  "$SH" libtool --quiet --mode=compile cc -c $name.c
done
"$SH" libtool --quiet --mode=link cc -o libcompass.la ./*.lo -rpath /opt/lib
cat libcompass.la
