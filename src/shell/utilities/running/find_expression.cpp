#include "shell/utilities/running/find_expression.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/restore.hpp"
#include "base/text.hpp"
#include "shell/utilities/running/find_format.hpp"
#include "shell/utilities/running/find_tests.hpp"
#include "shell/utilities/support/output.hpp"

namespace spry::utilities::finding {
namespace {

constexpr std::string_view present_folder[] = {"."};
constexpr int deepest_nesting = 32;

struct Primary {
  std::string_view word;
  Operation operation;
  int number;
};

constexpr Primary bare_primaries[] = {
    {"-true", Operation::constant, 1},      {"-false", Operation::constant, 0},
    {"-empty", Operation::empty, 0},        {"-readable", Operation::access, R_OK},
    {"-writable", Operation::access, W_OK}, {"-executable", Operation::access, X_OK},
    {"-prune", Operation::prune, 0},        {"-quit", Operation::quit, 0},
    {"-print", Operation::print, '\n'},     {"-print0", Operation::print, '\0'},
    {"-delete", Operation::remove, 0}};

/// The one that comes last among the operations.
Operation weightiest_in(const Node& node) {
  Operation operation = node.operation;
  for (const Node& operand : node.operands) operation = std::max(operation, weightiest_in(operand));
  return operation;
}

bool has_action(const Node& node) { return weightiest_in(node) >= Operation::prune; }

bool ends_in_test_after_action(const Node& node) {
  if (node.operands.empty() || !has_action(node)) return false;
  return !has_action(node.operands.back()) || ends_in_test_after_action(node.operands.back());
}

/// The real one's optimiser may overlook the action in such a group, and move a later test first.
bool may_be_misordered(std::span<const Node> operands) {
  for (std::size_t i = 1; i < operands.size(); ++i) {
    if (operands[i].operation < Operation::prune && ends_in_test_after_action(operands[i - 1]))
      return true;
  }
  return false;
}

/// As the real one does, tries names and types before the tests beside them that cost more.
void put_cheap_tests_first(std::vector<Node>& operands) {
  auto place = operands.begin();
  for (auto each = place; each != operands.end(); ++each) {
    const Operation weightiest = weightiest_in(*each);
    if (weightiest >= Operation::prune) {
      place = each + 1;
    } else if (weightiest <= Operation::type) {
      for (auto moved = each; moved != place; --moved) std::swap(*moved, *(moved - 1));
      ++place;
    }
  }
}

bool has_braces(std::string_view word) { return word.find("{}") != std::string_view::npos; }

/// Once it has a reason to decline, it acts as if the arguments had ended.
class Parser {
 public:
  Parser(Host& host, Arguments arguments, Search& search)
      : host_(host), program_(arguments[0]), rest_(arguments.subspan(1)), search_(search) {}

  const char* parse() {
    parse_starts();
    if (!rest_.empty()) search_.expression.operands.push_back(parse_list(Operation::any));
    if (!rest_.empty()) refuse();
    if (weightiest_in(search_.expression) < Operation::print) {
      search_.expression.operands.push_back({.operation = Operation::print, .number = '\n'});
    }
    if (search_.deletes && (prunes_ || search_.route.following != Following::never)) refuse();
    search_.route.contents_first |= search_.deletes;
    if (reason_ != unknown_option.declined) host_.last_option = {};
    return reason_;
  }

 private:
  bool is_next(std::string_view word) const { return !rest_.empty() && rest_[0] == word; }

  std::string_view take() {
    if (rest_.empty()) refuse();
    if (rest_.empty()) return "";
    return std::exchange(rest_, rest_.subspan(1))[0];
  }

  bool accept(std::string_view word) {
    if (!is_next(word)) return false;
    take();
    return true;
  }

  Node refuse(const char* reason = would_fail.declined) {
    if (reason_ == nullptr) reason_ = reason;
    rest_ = {};
    return {Operation::constant};
  }

  void parse_starts() {
    if (accept("-L")) {
      search_.route.following = Following::always;
    } else if (accept("-H")) {
      search_.route.following = Following::at_start;
    } else {
      accept("-P");
    }
    const auto is_start = [](std::string_view word) {
      return !word.starts_with('-') && word != "(" && word != "!" && word != ")" && word != ",";
    };
    const auto count =
        static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_start) - rest_.begin());
    search_.starts = count == 0 ? present_folder : rest_.first(count);
    rest_ = rest_.subspan(count);
  }

  bool continues_list(Operation operation) {
    if (operation == Operation::any) return accept("-o") || accept("-or");
    return accept("-a") || accept("-and") ||
           !(rest_.empty() || is_next("-o") || is_next("-or") || is_next(")"));
  }

  Node parse_list(Operation operation) {
    Node list{operation};
    do {
      list.operands.push_back(operation == Operation::any ? parse_list(Operation::all)
                                                          : parse_factor());
    } while (continues_list(operation));
    if (may_be_misordered(list.operands)) return refuse("a test follows an action in a group");
    put_cheap_tests_first(list.operands);
    return list.operands.size() == 1 ? std::move(list.operands[0]) : std::move(list);
  }

  Node parse_factor() {
    const Restore nesting(nesting_, nesting_ + 1);
    if (nesting_ > deepest_nesting) return refuse("nested too deep");
    const std::string_view word = take();
    if (reason_ == nullptr) host_.last_option = word;
    if (word == "-maxdepth" || word == "-mindepth" || word == "-depth" || word == "-xdev" ||
        word == "-mount")
      return parse_option(word);
    has_read_test_ = true;
    if (word == "!" || word == "-not") {
      Node negation{Operation::negation};
      negation.operands.push_back(parse_factor());
      return negation;
    }
    if (word != "(") return parse_primary(word);
    Node inner = parse_list(Operation::any);
    return accept(")") ? std::move(inner) : refuse();
  }

  Node parse_option(std::string_view word) {
    // The real one then warns of an option after a test.
    if (has_read_test_ && is_terminal(host_, 0)) return refuse();
    Route& route = search_.route;
    if (word == "-depth") {
      route.contents_first = true;
    } else if (word.ends_with("depth")) {
      std::int64_t& depth = word == "-maxdepth" ? route.most_depth : route.least_depth;
      if (!parse_canonical(take(), depth) || depth < 0 || depth > INT32_MAX) return refuse();
    } else {
      route.keeps_to_device = true;
    }
    return {.operation = Operation::constant, .number = 1};
  }

  Node parse_primary(std::string_view word) {
    for (const Primary& primary : bare_primaries) {
      if (primary.word != word) continue;
      search_.deletes |= primary.operation == Operation::remove;
      if (primary.operation != Operation::prune)
        return {.operation = primary.operation, .number = primary.number};
      prunes_ = true;
      // The real one needs the file's status, unless -depth came before.
      return {.operation = Operation::prune, .number = search_.route.contents_first ? 0 : 1};
    }
    if (word == "-exec") return parse_execution();
    if (!word.starts_with('-') || rest_.empty()) return refuse(unknown_option.declined);
    if (word == "-printf") return parse_format(take());
    std::optional<Node> test = parse_test(host_, search_, word, take());
    return test ? std::move(*test) : refuse(unknown_option.declined);
  }

  Node parse_format(std::string_view format) {
    const std::optional<FormatNeeds> needs = examine_format(format);
    if (!needs) return refuse(unknown_option.declined);
    search_.splits_paths |= needs->split_path;
    return {
        .operation = Operation::print_formatted, .number = needs->status ? 1 : 0, .text = format};
  }

  Node parse_execution() {
    const Arguments all = rest_;
    std::size_t count = 0;
    bool gathers = false;
    for (; !gathers && !accept(";") && reason_ == nullptr; ++count) {
      gathers = has_braces(take()) && accept("+");
    }
    if (reason_ != nullptr || (gathers && all[--count] != "{}") || count == 0) return refuse();
    const Arguments words = all.first(count);
    if (std::ranges::any_of(gathers ? words : words.first(1), has_braces)) return refuse();
    if (command_size(words) > Launcher::longest_command / 2) return refuse("too long for exec");
    Execution& execution = *search_.executions.emplace_back(std::make_unique<Execution>(
        Execution{{host_, program_, environment_of(host_), {}}, words, gathers}));
    if (const char* reason = execution.launcher.prepare(words[0])) return refuse(reason);
    return {.operation = Operation::execute, .execution = &execution};
  }

  Host& host_;
  std::string_view program_;
  Arguments rest_;
  Search& search_;
  const char* reason_ = nullptr;
  int nesting_ = 0;
  bool has_read_test_ = false;
  bool prunes_ = false;
};

}  // namespace

const char* parse_search(Host& host, Arguments arguments, Search& search) {
  return Parser(host, arguments, search).parse();
}

}  // namespace spry::utilities::finding
