# Loading bash-completion and completing the names of folders.
# program: bash-completion
# setup: mkdir docs dist
# shellcheck shell=bash source=/dev/null
. /usr/share/bash-completion/bash_completion
for file in /usr/share/bash-completion/completions/[m-p]*; do . "$file"; done 2>/dev/null
export COMP_LINE='cd d' COMP_POINT=4 COMP_CWORD=1 COMP_WORDS
for _ in {1..30}; do
  COMP_WORDS=(cd d) COMPREPLY=()
  _cd cd d cd 2>/dev/null
done
echo "${#COMPREPLY[@]} $(declare -F | wc -l)"
