# Searching compressed files, where gzip's own work remains.
# program: zgrep
# setup: for n in $(seq 10); do seq "$n" 500 | gzip -n >"$n.gz"; done
# shellcheck shell=sh
"$SH" "$(command -v zgrep)" -c 7 ./*.gz
