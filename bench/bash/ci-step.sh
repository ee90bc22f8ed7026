# Starting as a CI runner does for each step.
# arguments: --noprofile --norc -eo pipefail -c '[[ -d $HOME ]] && names=(a b)'
# shellcheck shell=bash
