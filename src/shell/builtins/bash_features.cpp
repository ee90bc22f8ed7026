#include "shell/builtins/bash_features.hpp"

#include "base/text.hpp"

namespace spry::builtins {
namespace {

/// A line for each built-in: its name, then the words that only bash knows.
constexpr std::string_view features = R"(
export -f -n
hash -d -l -p -t
local -a -A -g -i -l -n -r -u -x
printf -v %q %Q %(
read -a -e -i -n -N -s -t -u
readonly -a -A -f
set -B -H -k -P -t -T braceexpand errtrace functrace histexpand history physical posix
test == =~ -N -R -v
trap -l DEBUG ERR RETURN
ulimit -b -e -i -q -x
umask -p
unset -n
wait -f -n -p
)";

}  // namespace

std::string_view bash_note(std::string_view builtin, std::string_view word) {
  const std::size_t start = features.find(concatenate({"\n", builtin, " "}));
  if (start == std::string_view::npos || word.find(' ') != std::string_view::npos) return {};
  const std::string words =
      concatenate({features.substr(start, features.find('\n', start + 1) - start), " "});
  return words.find(concatenate({" ", word, " "})) != std::string::npos
             ? " (a bash feature; use spry --bash)"
             : "";
}

}  // namespace spry::builtins
