#include "shell/builtins/all.hpp"
#include "shell/builtins/support.hpp"

namespace spry::builtins {
namespace {

constexpr mode_t everything = 0777;
constexpr std::string_view classes = "ugo";
constexpr std::string_view permissions = "rwx";

/// The three bits of class `index`, in the order of `classes`.
mode_t bits_of_class(mode_t mode, std::size_t index) { return (mode >> (6 - 3 * index)) & 7U; }

mode_t take_classes(std::string_view& text) {
  mode_t who = 0;
  for (; !text.empty(); text.remove_prefix(1)) {
    const std::size_t index = classes.find(text[0]);
    if (index == std::string_view::npos && text[0] != 'a') break;
    who |= text[0] == 'a' ? everything : 0700U >> (3 * index);
  }
  return who != 0 ? who : everything;
}

/// The result has the same bits in each class.
mode_t take_permissions(std::string_view& text, mode_t allowed, mode_t allowed_at_first) {
  mode_t bits = 0;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (const std::size_t index = permissions.find(text[0]); index != std::string_view::npos) {
      bits |= 4U >> index;
    } else if (const std::size_t copied = classes.find(text[0]); copied != std::string_view::npos) {
      bits |= bits_of_class(allowed, copied);
    } else if (text[0] == 'X') {
      bits |= (allowed_at_first & 0111) != 0 ? 1 : 0;
    } else if (text[0] != 's' && text[0] != 't') {
      break;
    }
  }
  return bits * 0111;
}

std::optional<mode_t> parse_symbolic(std::string_view text, mode_t mask) {
  mode_t allowed = ~mask & everything;
  for (;; text.remove_prefix(1)) {
    const mode_t who = take_classes(text);
    do {
      if (text.find_first_of("+-=") != 0) return std::nullopt;
      const char operation = text[0];
      text.remove_prefix(1);
      const mode_t bits = take_permissions(text, allowed, ~mask) & who;
      if (operation == '=') allowed &= ~who;
      allowed = operation == '-' ? allowed & ~bits : allowed | bits;
    } while (!text.empty() && text[0] != ',');
    if (text.empty()) return ~allowed & everything;
  }
}

std::optional<mode_t> parse_octal(std::string_view text) {
  mode_t mask = 0;
  for (const char c : text) {
    if (c < '0' || c > '7') return std::nullopt;
    mask = (mask * 8 + static_cast<mode_t>(c - '0')) & everything;
  }
  return mask;
}

void show(Buffer& out, mode_t mask, bool symbolically) {
  if (!symbolically) out.push_back('0');
  for (std::size_t index = 0; index < classes.size(); ++index) {
    const mode_t masked = bits_of_class(mask, index);
    if (!symbolically) {
      out.push_back(static_cast<char>('0' + masked));
      continue;
    }
    if (index > 0) out.push_back(',');
    out.push_back(classes[index]);
    out.push_back('=');
    for (std::size_t bit = 0; bit < permissions.size(); ++bit) {
      if ((masked & (4U >> bit)) == 0) out.push_back(permissions[bit]);
    }
  }
  out.push_back('\n');
}

/// What bash, whose clauses hold one operator and only r, w and x, finds wrong; empty if nothing.
std::string objection_to(std::string_view text) {
  if (!text.empty() && is_digit(text[0])) {
    const std::size_t first = std::min(text.find_first_not_of('0'), text.size());
    return parse_octal(text) && text.size() - first <= 4
               ? ""
               : concatenate({text, ": octal number out of range"});
  }
  const auto skip = [&](std::string_view letters) {
    text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
  };
  for (;; text.remove_prefix(1)) {
    skip("ugoa");
    if (text.find_first_of("+-=") != 0)
      return concatenate({"`", text.substr(0, 1), "': invalid symbolic mode operator"});
    text.remove_prefix(1);
    skip(permissions);
    if (text.empty()) return "";
    if (text[0] != ',')
      return concatenate({"`", text.substr(0, 1), "': invalid symbolic mode character"});
  }
}

std::optional<mode_t> parse_mask(std::string_view text, mode_t mask) {
  return !text.empty() && is_digit(text[0]) ? parse_octal(text) : parse_symbolic(text, mask);
}

}  // namespace

Result run_umask(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "S");
  const bool symbolically = options.last() != 0;
  if (options.failed()) return state::status_error;
  if (options.operands().empty()) {
    show(context.out, context.state.umask(), symbolically);
    return 0;
  }
  const std::string_view text = options.operands()[0];
  const bool is_octal = !text.empty() && is_digit(text[0]);
  const auto mask = parse_mask(text, context.state.umask());
  if (!mask) return fail(context, {is_octal ? "Illegal number: " : "Illegal mode: ", text});
  context.state.set_umask(*mask);
  return 0;
}

Result run_bash_umask(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "Sp");
  bool symbolically = false;
  bool as_command = false;
  while (const char letter = options.next()) (letter == 'S' ? symbolically : as_command) = true;
  if (options.failed()) return state::status_error;
  if (!options.operands().empty()) {
    const std::string_view text = options.operands()[0];
    if (const std::string objection = objection_to(text); !objection.empty()) {
      context.complain({objection});
      return 1;
    }
    context.state.set_umask(*parse_mask(text, context.state.umask()));
    if (!symbolically) return 0;
  } else if (as_command) {
    print(context, {symbolically ? "umask -S " : "umask "});
  }
  show(context.out, context.state.umask(), symbolically);
  return 0;
}

}  // namespace spry::builtins
