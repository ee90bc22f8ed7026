#include "shell/utilities/running/find_tests.hpp"

#include <fcntl.h>

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/text/c_locale.hpp"

namespace spry::utilities::finding {
namespace {

constexpr std::size_t absent = std::string_view::npos;
constexpr std::int64_t day = 86'400;
constexpr timespec dawn_of_time = {INT64_MIN, 0};
constexpr timespec end_of_time = {INT64_MAX, 0};

/// What a pattern's brackets ask of the locale. Empty if fnmatch might read them otherwise than we.
std::optional<regex::LocaleUse> use_of_brackets(std::string_view pattern) {
  regex::LocaleUse use = regex::LocaleUse::none;
  for (std::size_t open = 0; (open = pattern.find('[')) != absent;) {
    const std::size_t close = pattern.find(']', open);
    const std::string_view set = pattern.substr(open + 1, close - open - 1);
    if (close == absent || set.find_first_not_of("!^") == absent ||
        set.find_first_of("[\\") != absent)
      return std::nullopt;
    use = std::max(use, regex::LocaleUse::alphabet);
    for (std::size_t i = 1; i + 1 < set.size(); ++i) {
      if (set[i] != '-' || (i == 1 && (set[0] == '!' || set[0] == '^'))) continue;
      if (set[i - 1] > set[i + 1] || set[i - 1] == '-') return std::nullopt;
      if (!is_digit(set[i - 1]) || !is_digit(set[i + 1])) use = regex::LocaleUse::collation;
    }
    pattern.remove_prefix(close + 1);
  }
  return use;
}

std::optional<Node> parse_pattern(Host& host, Search& search, Operation operation,
                                  std::string_view pattern, bool ignores_case) {
  // The real one warns of patterns that cannot match.
  if (operation == Operation::name ? pattern.find('/') != absent : pattern.ends_with('/')) {
    return std::nullopt;
  }
  const std::optional<regex::LocaleUse> brackets = use_of_brackets(pattern);
  if (!brackets || pattern.ends_with('\\') || !reads_as_c(host, pattern)) return std::nullopt;
  if (ignores_case && *brackets != regex::LocaleUse::none) return std::nullopt;
  if (!matches_as_c(host, ignores_case ? regex::LocaleUse::alphabet : *brackets)) {
    return std::nullopt;
  }
  search.needs_ascii_names |= (ignores_case || pattern.find_first_of("?[") != absent) &&
                              locale_of(host, Category::ctype) != Locale::c;
  const pattern::GlobOptions options{.bash_brackets = true, .ignore_case = ignores_case};
  return Node{.operation = operation,
              .glob = pattern::Glob::compile(search.arena, pattern, options)};
}

std::optional<Node> parse_types(std::string_view list) {
  if (list.size() % 2 == 0) return std::nullopt;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const bool is_fit =
        i % 2 == 0 ? std::string_view("bcdflps").find(list[i]) != absent && list.find(list[i]) == i
                   : list[i] == ',';
    if (!is_fit) return std::nullopt;
  }
  return Node{.operation = Operation::type, .text = list};
}

char take_sign(std::string_view& value, std::string_view signs) {
  if (value.empty() || signs.find(value[0]) == absent) return '\0';
  const char sign = value[0];
  value.remove_prefix(1);
  return sign;
}

std::optional<Node> parse_count(Operation operation, std::string_view value) {
  Node node{.operation = operation, .sign = take_sign(value, "+-")};
  const bool is_fit = value.size() < 11 && parse_canonical(value, node.number) && node.number >= 0;
  return is_fit ? std::optional(node) : std::nullopt;
}

std::optional<Node> parse_size(std::string_view value) {
  constexpr std::int64_t units[] = {1, 512, 1 << 10, 1 << 20, 1 << 30};
  const std::size_t suffix = value.empty() ? absent : std::string_view("cbkMG").find(value.back());
  if (suffix != absent) value.remove_suffix(1);
  std::optional<Node> node = parse_count(Operation::size, value);
  if (node) node->unit = units[suffix == absent ? 1 : suffix];
  return node;
}

/// Adds up the bits for the letters at the start of `text`, and takes them.
std::int64_t take_bits(std::string_view& text, std::string_view letters,
                       std::initializer_list<std::int64_t> bits) {
  std::int64_t sum = 0;
  while (const char letter = take_sign(text, letters)) sum |= bits.begin()[letters.find(letter)];
  return sum;
}

/// Octal, or clauses such as `u+x,go=rw`. Gives -1 for all else.
std::int64_t parse_mode(std::string_view text) {
  std::int64_t mode = 0;
  if (!text.empty() && text.size() <= 4 && text.find_first_not_of("01234567") == absent) {
    for (const char digit : text) mode = mode * 8 + (digit - '0');
    return mode;
  }
  do {
    const std::int64_t who = take_bits(text, "ugoa", {0700, 070, 07, 0777});
    const char change = take_sign(text, "+=");
    if (who == 0 || change == '\0') return -1;
    mode =
        (change == '=' ? mode & ~who : mode) | (who & take_bits(text, "rwx", {0444, 0222, 0111}));
  } while (take_sign(text, ",") != '\0');
  return text.empty() ? mode : -1;
}

std::optional<Node> parse_permissions(std::string_view value) {
  const char sign = take_sign(value, "-/");
  const std::int64_t mode = parse_mode(value);
  if (mode < 0 || (mode == 0 && sign == '/')) return std::nullopt;
  return Node{.operation = Operation::permissions, .sign = sign, .number = mode};
}

/// -mtime rounds an age down, and -mmin up.
std::optional<Node> parse_age(std::string_view value, std::int64_t unit) {
  std::optional<Node> node = parse_count(Operation::modified, value);
  if (!node) return node;
  timespec edge{};
  clock_gettime(CLOCK_REALTIME, &edge);
  edge.tv_sec -= node->number * unit;
  if (unit == day) edge.tv_sec -= node->sign == '-' ? 1 : day;
  node->after = node->sign == '+' ? dawn_of_time : edge;
  node->until = node->sign == '-' ? end_of_time : edge;
  if (node->sign == '\0') node->until.tv_sec += unit;
  return node;
}

std::optional<Node> parse_newer(Host& host, const Route& route, std::string_view path) {
  struct stat status;
  const int flags = O_PATH | (route.following == Following::never ? O_NOFOLLOW : 0);
  if (!open_path(host.directory(), path.data(), flags, status)) return std::nullopt;
  return Node{.operation = Operation::modified, .after = status.st_mtim, .until = end_of_time};
}

bool is_later(const timespec& one, const timespec& other) {
  return std::tie(one.tv_sec, one.tv_nsec) > std::tie(other.tv_sec, other.tv_nsec);
}

bool has_count(const Node& test, std::int64_t count) {
  if (test.sign == '\0') return count == test.number;
  return test.sign == '+' ? count > test.number : count < test.number;
}

bool has_permissions(const Node& test, std::int64_t mode) {
  if (test.sign == '\0') return (mode & 07777) == test.number;
  return test.sign == '-' ? (mode & test.number) == test.number : (mode & test.number) != 0;
}

}  // namespace

char type_letter(mode_t type) { return "UpcUdUbUfUlUsUUU"[(type & S_IFMT) >> 12U]; }

std::optional<Node> parse_test(Host& host, Search& search, std::string_view word,
                               std::string_view value) {
  const bool ignores_case = word.starts_with("-i");
  const std::string_view subject = word.substr(ignores_case ? 2 : 1);
  if (subject == "name") return parse_pattern(host, search, Operation::name, value, ignores_case);
  if (subject == "path" || subject == "wholename") {
    return parse_pattern(host, search, Operation::path, value, ignores_case);
  }
  if (word == "-type") return parse_types(value);
  if (word == "-size") return parse_size(value);
  if (word == "-perm") return parse_permissions(value);
  if (word == "-links") return parse_count(Operation::links, value);
  if (word == "-uid") return parse_count(Operation::user, value);
  if (word == "-gid") return parse_count(Operation::group, value);
  if (word == "-mtime") return parse_age(value, day);
  if (word == "-mmin") return parse_age(value, 60);
  if (word == "-newer") return parse_newer(host, search.route, value);
  return std::nullopt;
}

bool passes(const Node& test, const struct stat& status) {
  switch (test.operation) {
    case Operation::permissions: return has_permissions(test, status.st_mode);
    case Operation::size:
      return has_count(test,
                       status.st_size / test.unit + (status.st_size % test.unit != 0 ? 1 : 0));
    case Operation::links: return has_count(test, static_cast<std::int64_t>(status.st_nlink));
    case Operation::user: return has_count(test, status.st_uid);
    case Operation::group: return has_count(test, status.st_gid);
    default: return is_later(status.st_mtim, test.after) && !is_later(status.st_mtim, test.until);
  }
}

}  // namespace spry::utilities::finding
