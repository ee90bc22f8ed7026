# An unchanged Makefile whose recipes call a #!/bin/sh script, under `spry --with`.
# program: make
# setup: printf 'all: $(addsuffix .h,$(addprefix made/,%s))\nmade/%%.h: ; $(PROJECT)/stamp $@\n' "$(seq -s ' ' 100)" >Makefile
# shellcheck shell=sh
rm -rf made
${SPRY_VERSION:+"$SH" --with} make -s -r && cat made/*.h | cksum
