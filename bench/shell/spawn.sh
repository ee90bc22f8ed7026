# Starting a small program that has no in-process version.
# shellcheck shell=sh
turns=0
while [ $turns -lt 300 ]; do
  TURN=$turns /usr/bin/factor 1 >/dev/null
  turns=$((turns + 1))
done
echo $turns
