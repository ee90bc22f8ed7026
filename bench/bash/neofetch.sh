# One script of 11,000 lines, with the scripts that it calls adopted.
# program: neofetch
# shellcheck shell=bash
export SPRY_ADOPT=1
for name in Alpine Debian Void; do
  "$SH" "$(command -v neofetch)" --config none --logo --ascii_distro $name
done
