# An administrator's script: find, awk, xargs, stat and checksums.
# setup: for n in $(seq 15); do mkdir -p "data/$n"; seq "$n" 90 >"data/$n/counts.txt"; done
# shellcheck shell=sh
find data -name '*.txt' | sort | while read -r file; do
  mean=$(awk '{ sum += $1 } END { printf "%.2f", sum / NR }' "$file")
  echo "$file $mean $(stat -c %s "$file") $(sha256sum <"$file" | cut -c1-12)"
done
find data -type f -print0 | sort -z | xargs -0 wc -l | tail -n 1
