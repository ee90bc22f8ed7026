# Regular expressions, replacement and slices.
# shellcheck shell=bash
address='^([a-z]+)://([^/:]+)(:([0-9]+))?/(.*)$'
for n in {1..1000}; do
  [[ https://host$n.example:$((8000 + n))/a/b_$n.html =~ $address ]] || exit
  path=${BASH_REMATCH[5]//\//-} reversed=
  for ((i = ${#path} - 1; i >= 0; i--)); do reversed+=${path:i:1}; done
  printf -v line '%s %05d %s' "${BASH_REMATCH[2]^}" "${BASH_REMATCH[4]}" "$reversed"
done
echo "$line"
