#include <algorithm>
#include <string>

#include "base/text.hpp"
#include "shell/utilities/identity/identity.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/input.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/table.hpp"

namespace spry::utilities {
namespace {

bool is_plain_for_xargs(char byte) {
  return byte == '\n' || byte == '\t' ||
         (byte >= ' ' && byte <= '~' && byte != '\'' && byte != '"' && byte != '\\');
}

/// The words of `text`, with a space between each two.
std::string joined_words(std::string_view text) {
  std::string line;
  for (const char byte : text) {
    if (!is_space(byte)) {
      line += byte;
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  if (line.ends_with(' ')) line.pop_back();
  return line;
}

}  // namespace

/// Only with its default command, `echo`.
Outcome run_xargs(Host& host, Arguments arguments) {
  constexpr std::size_t largest_input = std::size_t{16} * 1024;  // Far less than one command takes.
  Arguments words = arguments.subspan(1);
  const bool skips_empty = !words.empty() && words[0] == "-r";
  if (skips_empty) words = words.subspan(1);
  if (words.size() > 1 || (!words.empty() && words[0] != "echo")) return decline("not plain echo");
  // Elsewhere a write may fail, and the real one then reports on its child.
  if (host.endpoint(1).kind != Endpoint::Kind::memory) return decline("output leaves the shell");
  const Model* echo = model_in_path(*find_utility("echo"), host);
  if (echo == nullptr || echo->refused != 0) return decline("another echo is in PATH");
  Input input;
  if (const char* reason = input.load(host, "-", largest_input)) return decline(reason);
  if (!std::ranges::all_of(input.bytes(), is_plain_for_xargs)) return decline("not plain text");
  const std::string line = joined_words(input.bytes());
  if (line.starts_with('-')) return decline("echo may see an option");
  input.consume(host);
  return line.empty() && skips_empty ? Outcome() : print(host, arguments, line + "\n");
}

}  // namespace spry::utilities
