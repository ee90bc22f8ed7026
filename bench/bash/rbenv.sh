# A version manager, whose scripts call scripts.
# program: rbenv
# setup: for v in 3.2.0 3.3.0 3.4.0; do mkdir -p ".rbenv/versions/$v/bin"; ln -s /bin/true ".rbenv/versions/$v/bin/ruby"; done; echo 3.3.0 >.rbenv/version
# shellcheck shell=bash
set -e
rbenv rehash
rbenv versions --bare
rbenv whence ruby
rbenv exec ruby
