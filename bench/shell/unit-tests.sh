# A test file under shUnit2.
# program: shunit2
# setup: for n in $(seq 30); do echo "test$n() { assertEquals $n \$(basename /tmp/$n); }"; done >suite; echo ". $(command -v shunit2)" >>suite
# shellcheck shell=sh
"$SH" ./suite
