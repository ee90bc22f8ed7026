# A suite of 20 tests.
# program: bats
# setup: for n in $(seq 20); do printf '@test "name %s" {\n  run basename /tmp/%s\n  [[ $output == %s ]]\n}\n' "$n" "$n" "$n"; done >names.bats
# shellcheck shell=bash
bats --tap names.bats
