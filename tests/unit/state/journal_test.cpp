// The journal against a model that copies everything, as a fork does.

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>
#include <string>

#include "shell/state/state.hpp"

namespace spry::state {
namespace {

class RandomScript {
 public:
  explicit RandomScript(unsigned seed) : random_(seed) {}

  void run(int depth) {
    for (int step = 0; step < 12 && !testing::Test::HasFailure(); ++step) {
      const auto choice = random_() % 10;
      if (choice == 0 && depth > 0) {
        subshell(depth);
      } else if (choice == 1 && depth > 0) {
        call(depth);
      } else {
        change(any_name());
      }
      compare();
    }
  }

 private:
  struct Entry {
    std::optional<std::string> text;
    bool is_exported = false;
  };

  std::string any_name() { return {static_cast<char>('a' + random_() % 3)}; }

  void subshell(int depth) {
    const auto before = model_;
    {
      const Checkpoint checkpoint(state_);
      run(depth - 1);
      state_.variables.make_local(state_.variables[any_name()]);
      run(0);
    }
    model_ = before;
  }

  void call(int depth) {
    const std::string name = any_name();
    const Entry before = model_[name];
    const VariableScope scope(state_.variables);
    state_.variables.make_local(state_.variables[name]);
    run(depth - 1);
    model_[name] = before;
  }

  void change(const std::string& name) {
    Variables& variables = state_.variables;
    Variable& variable = variables[name];
    Entry& entry = model_[name];
    const std::size_t size = random_() % 2 == 0 ? random_() % 8 : random_() % 700;
    const std::string text(size, static_cast<char>('0' + random_() % 10));
    switch (random_() % 6) {
      case 0:
        variables.assign(variable, std::string_view(text));
        entry.text = text;
        break;
      case 1:
        variables.assign(variable, static_cast<std::int64_t>(size));
        entry.text = std::to_string(size);
        break;
      case 2:
        variables.append(variable, text);
        entry.text = entry.text.value_or("") + text;
        break;
      case 3: {
        const std::string old = entry.text.value_or("");
        variables.assign(variable, variable.value().text().substr(old.size() / 3));
        entry.text = old.substr(old.size() / 3);
        break;
      }
      case 4:
        variables.mark_exported(variable);
        entry.is_exported = true;
        break;
      default:
        variables.unset(variable);
        entry = {std::nullopt, entry.is_exported && variable.is_local()};
    }
  }

  void compare() {
    std::set<std::string> wanted;
    for (const auto& [name, entry] : model_) {
      EXPECT_EQ(state_.variables.get(name), entry.text) << name;
      if (entry.is_exported && entry.text) wanted.insert(concatenate({name, "=", *entry.text}));
    }
    std::set<std::string> given;
    for (char* const* each = state_.variables.environment(); *each != nullptr; ++each)
      given.insert(*each);
    EXPECT_EQ(given, wanted);
  }

  std::mt19937 random_;
  State state_;
  std::map<std::string, Entry> model_;
};

TEST(Journal, UndoesWhatAForkWouldHaveKeptApart) {
  for (unsigned seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomScript(seed).run(4);
  }
}

TEST(Journal, SavesALargeValueWithoutCopyingIt) {
  State state;
  Variable& variable = state.variables["large"];
  state.variables.assign(variable, std::string_view(std::string(100'000, 'x')));
  const char* const bytes = variable.value().text().data();
  {
    const Checkpoint checkpoint(state);
    state.variables.assign(variable, std::int64_t{1});
  }
  EXPECT_EQ(static_cast<const void*>(variable.value().text().data()), bytes);
}

}  // namespace
}  // namespace spry::state
