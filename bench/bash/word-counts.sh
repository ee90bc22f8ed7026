# Associative arrays: counting the words of a text.
# setup: cat /usr/share/common-licenses/GPL-3 /usr/share/common-licenses/GPL-2 /usr/share/common-licenses/Apache-2.0 >text
# shellcheck shell=bash
declare -A counts
while read -ra words; do
  for word in "${words[@]}"; do
    word=${word//[^[:alpha:]]/}
    [[ $word ]] && counts[${word,,}]=$((${counts[${word,,}]-0} + 1))
  done
done <text
for word in "${!counts[@]}"; do ((${counts[$word]} < 100)) || echo "$word ${counts[$word]}"; done
