# Making four patches, then popping and pushing them, with the scripts adopted.
# program: quilt
# shellcheck shell=bash
set -e
export SPRY_ADOPT=1
rm -rf source && mkdir source && cd source
seq 60 >numbers
for patch in one two three four; do
  quilt new $patch
  quilt add numbers
  echo $patch >>numbers
  quilt refresh --no-timestamps
done
quilt pop -a
quilt push -a
cat patches/four
