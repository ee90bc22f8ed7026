# Glue in strict mode: substitutions, process substitution and here-strings.
# setup: for n in $(seq 20); do printf 'host: web%s\nroles: app cache\n' "$n" >"$n.yml"; done
# shellcheck shell=bash
set -euo pipefail
value() { sed -n "s/^$1: //p" "$2"; }
mapfile -t files < <(find . -name '*.yml' | sort)
for file in "${files[@]}"; do
  read -ra roles <<<"$(value roles "$file")"
  while IFS=: read -r key _; do echo "$key"; done < <(grep -v '^#' "$file" | sort)
  echo "$(value host "$file" | tr '[:lower:]' '[:upper:]') ${#roles[@]} $(awk 'END { print NR }' "$file")"
done
