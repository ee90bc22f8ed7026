#pragma once

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "calibrate/cases/regex_generator.hpp"
#include "calibrate/harness/checker.hpp"

namespace spry::calibrate {

/// A value for LOCPATH that makes en_US.UTF-8 an installed locale. The first call builds it. Empty
/// if localedef cannot: Debian's package for that is `locales`.
inline const std::string& folder_with_english_locale() {
  static ScratchTree tree;
  static const std::string folder = [] {
    tree.make({}, false, 0);
    const std::string command = "umask 022; localedef -i en_US -f UTF-8 " +
                                shell_quoted(tree.root() + "/en_US.UTF-8") + " 2>/dev/null";
    if (std::system(command.c_str()) == 0) return tree.root();
    std::puts("localedef cannot make en_US.UTF-8, so that is only tried as it is installed.");
    return std::string();
  }();
  return folder;
}

/// Short lines of `pieces`. The last may lack its newline.
inline std::string random_lines(Random& random, std::initializer_list<const char*> pieces) {
  std::string text;
  for (std::size_t count = random.below(9); count > 0; --count)
    text += random.text(pieces, 6) + "\n";
  return random.one_in(5) ? text + random.text(pieces, 3) : text;
}

inline std::string random_lines(Random& random) {
  return random_lines(random, {"a", "a", "a", "b", "b", "c", " ", ".", "A", "/"});
}

inline regex::testing::PatternGenerator random_patterns(Random& random, bool extended) {
  return {random.below(1U << 30), extended, random.one_in(20)};
}

/// Adds each of `options` one time in `odds`.
inline void add_options(Random& random, Words& words, std::size_t odds,
                        std::initializer_list<const char*> options) {
  for (const char* option : options) {
    if (random.one_in(odds)) words.emplace_back(option);
  }
}

/// Makes calls of one utility, varies what surrounds them, and compares each with the real one.
struct Trial {
  std::string name;
  int calls;
  std::function<void(Random&, Words&)> add_arguments;
  std::function<std::string(Random&)> make_text = [](Random& random) {
    return random_lines(random);
  };
  std::size_t most_operands = 3;
  const char* language = "LANG=en_US.UTF-8";  // Tried both installed and missing.
  double share = 0.9;

  void run(Checker& check) const {
    if (!check.wants(name)) return;
    Random random = check.random(static_cast<std::uint32_t>(calls));
    for (int i = check.scaled(calls); i > 0; --i) check.compare(make_call(random));
    check.expect_share_taken(name, share);
  }

  Call make_call(Random& random) const {
    Call call{.arguments = {random.one_in(4) ? "/usr/bin/" + name : name}};
    add_arguments(random, call.arguments);
    call.input = make_text(random);
    if (most_operands > 0 && random.one_in(4)) {
      call.files = {file("f", make_text(random)), file("g", make_text(random))};
      const Words operands = random.pick<Words>({{"f", "g"}, {"f", "-", "g"}, {"-", "f"}});
      const std::size_t count = 1 + random.below(std::min(most_operands, operands.size()));
      for (std::size_t i = 0; i < count; ++i) call.arguments.push_back(operands[i]);
    }
    call.environment = {random.pick({"LC_ALL=C", "LANG=C.UTF-8", language})};
    if (call.environment[0] == "LANG=en_US.UTF-8" && !random.one_in(4)) {
      call.environment.push_back("LOCPATH=" + folder_with_english_locale());
    }
    call.as_nobody = random.one_in(2);
    call.source = random.pick({Source::pipe, Source::file});
    call.sink = random.pick({Sink::pipe, Sink::file});
    if (random.one_in(8)) {
      call.sink =
          random.pick({Sink::full, Sink::broken_pipe, Sink::ignored_pipe, Sink::fails_at_close});
      call.compares_input_offset = false;
    }
    return call;
  }
};

/// Checks that each call runs in-process, with the real program's result.
inline void expect_taken(Checker& check, std::initializer_list<Call> calls) {
  for (const Call& call : calls) check.expect_taken(call);
}

/// Checks that each call declines, and has had no effect.
inline void expect_declined(Checker& check, std::initializer_list<Call> calls) {
  for (const Call& call : calls) check.expect_declined(call);
}

inline std::string numbered_lines(int count) {
  std::string text;
  for (int i = 1; i <= count; ++i) text += std::to_string(i) + "\n";
  return text;
}

}  // namespace spry::calibrate
