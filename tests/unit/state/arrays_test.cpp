// Arrays and bash's scopes, against a model that copies everything for a subshell.

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <string>
#include <vector>

#include "shell/state/name_sweeper.hpp"
#include "shell/state/scopes.hpp"
#include "shell/state/state.hpp"

namespace spry::state {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

Pairs pairs_of(const Variable& variable) {
  Pairs pairs;
  const auto add = [&](std::string_view key, const Element& element) {
    Element::Digits digits;
    pairs.emplace_back(key, element.text(digits));
  };
  if (const AssociativeArray* table = variable.associative_array()) table->for_each(add);
  if (const IndexedArray* array = variable.indexed_array()) {
    array->for_each([&](std::int64_t index, const Element& each) { add(Decimal(index), each); });
  }
  return pairs;
}

/// Makes the same changes to an indexed and an associative array.
class RandomChanges {
 public:
  explicit RandomChanges(unsigned seed) : random_(seed), range_(seed % 2 == 0 ? 20 : 900) {
    variables_.assign(table_, std::int64_t{0});  // Converted, it starts small and soon grows.
    variables_.change_attributes(table_, Variable::associative);
    variables_.clear_array(table_);
    variables_.make_array(array_);
  }

  void run(int depth) {
    for (int round = 0; round < 4 && !testing::Test::HasFailure(); ++round) {
      const bool removes = random_() % 3 == 0;
      for (auto steps = random_() % (round == 1 ? 600 : 12); steps > 0; --steps) change(removes);
      compare();
      if (depth > 0) subshell(depth);
    }
  }

 private:
  void subshell(int depth) {
    const auto model = model_;
    const Pairs order = pairs_of(table_);
    {
      const Checkpoint checkpoint(state_);
      run(depth - 1);
    }
    model_ = model;
    compare();
    EXPECT_EQ(pairs_of(table_), order);
  }

  void change(bool removes) {
    auto index = static_cast<std::int64_t>(random_() % range_);
    if (random_() % 50 == 0) index = INT64_MAX - index;
    const std::string text(random_() % 24, static_cast<char>('0' + random_() % 10));
    const auto choice = random_() % 1000;
    if (removes && model_.lower_bound(index) != model_.end())
      index = model_.lower_bound(index)->first;
    for (Variable* variable : {&array_, &table_}) {
      if (choice == 0) {
        variables_.clear_array(*variable);
      } else if (removes || choice < 100) {
        variables_.unset_element(*variable, index);
      } else if (choice < 300) {
        variables_.extend_element(*variable, index, text);
      } else {
        variables_.assign_element(*variable, index, choice < 500 ? Element(index) : Element(text));
      }
    }
    if (choice == 0) {
      model_.clear();
    } else if (removes || choice < 100) {
      model_.erase(index);
    } else {
      model_[index] = choice < 300   ? model_[index] + text
                      : choice < 500 ? std::to_string(index)
                                     : text;
    }
  }

  void compare() {
    Pairs wanted;
    for (const auto& [index, text] : model_) wanted.emplace_back(std::to_string(index), text);
    EXPECT_EQ(pairs_of(array_), wanted);
    EXPECT_EQ(array_.indexed_array()->size(), model_.size());
    EXPECT_EQ(array_.indexed_array()->last_index(), model_.empty() ? -1 : model_.rbegin()->first);
    const Pairs keyed = pairs_of(table_);
    EXPECT_EQ(keyed.size(), wanted.size());
    EXPECT_EQ(std::map(keyed.begin(), keyed.end()), std::map(wanted.begin(), wanted.end()));
  }

  std::mt19937 random_;
  unsigned range_;
  State state_;
  Variables& variables_ = state_.variables;
  Variable& array_ = variables_["array"];
  Variable& table_ = variables_["table"];
  std::map<std::int64_t, std::string> model_;
};

TEST(Arrays, SubshellsLeaveElementsAndOrderAsTheyWere) {
  for (unsigned seed = 0; seed < 6 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomChanges(seed).run(2);
  }
}

TEST(Arrays, NeitherASubshellNorALocalCopiesOne) {
  State state;
  Variables& variables = state.variables;
  Variable& variable = variables["large"];
  for (std::int64_t i = 0; i < 100'000; ++i) variables.assign_element(variable, i, Element(i));
  const Element* const first = variable.indexed_array()->find(0);
  for (int turn = 0; turn < 100; ++turn) {
    const Checkpoint checkpoint(state);
    {
      const VariableScope scope(variables);
      variables.declare_local(variable, false);
      variables.assign_element(variable, 7, Element("local"));
    }
    variables.assign_element(variable, 7, Element("changed"));
    ASSERT_EQ(variable.indexed_array()->find(0), first);
  }
  EXPECT_TRUE(variable.indexed_array()->find(7)->holds_integer());
}

/// Calls, locals, `unset` and `declare -g` on one name.
class RandomScopes {
 public:
  explicit RandomScopes(unsigned seed) : random_(seed) { state_.rules = &bash_rules; }

  void run(int depth) {
    for (int step = 0; step < 8 && !testing::Test::HasFailure(); ++step) {
      act(depth, std::string(random_() % 300, static_cast<char>('a' + random_() % 26)));
      EXPECT_EQ(variables_.get("v"), model_.rbegin()->second);
    }
  }

 private:
  void act(int depth, const std::string& text) {
    switch (random_() % (depth > 0 ? 7 : 4)) {
      case 0:
        variables_.append(variable_, text);
        model_.rbegin()->second = model_.rbegin()->second.value_or("") + text;
        break;
      case 1: {
        const GlobalView view(variables_, variable_);
        variables_.assign(variable_, std::string_view(text));
        model_[0] = text;
        break;
      }
      case 2:
        variables_.unset(variable_);
        model_.rbegin()->second.reset();
        if (const int owner = model_.rbegin()->first; owner != 0 && owner != calls_)
          model_.erase(owner);
        break;
      case 3:
        if (calls_ == 0) break;
        variables_.declare_local(variable_, false);
        model_.try_emplace(calls_);
        break;
      case 4: {
        const auto before = model_;
        const Checkpoint checkpoint(state_);
        run(depth - 1);
        model_ = before;
        break;
      }
      default: {
        const VariableScope scope(variables_);
        const std::size_t caller = variables_.enter_function();
        ++calls_;
        run(depth - 1);
        model_.erase(calls_--);
        variables_.leave_function(caller);
      }
    }
  }

  std::mt19937 random_;
  State state_;
  Variables& variables_ = state_.variables;
  Variable& variable_ = variables_["v"];
  int calls_ = 0;
  std::map<int, std::optional<std::string>> model_{{0, std::nullopt}};  // By the depth of call.
};

TEST(Scopes, SubshellsUndoWhatReachesPastLocals) {
  for (unsigned seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomScopes(seed).run(4);
  }
}

TEST(NameSweeper, FreesOnlyWhatNothingCanReferTo) {
  State state;
  Variables& variables = state.variables;
  syntax::Unit unit;
  variables.named("older");
  NameSweeper sweeper(state);
  variables.pinned("cached", unit);
  variables.bind_reference(variables.named("reference"), "target");
  variables.named("garbage");
  const auto churn = [&] {
    for (int i = 0; i < 2000; ++i) {
      state.commands.named(Decimal(i));
      sweeper.turn(state);
    }
  };
  churn();
  for (const char* name : {"older", "cached", "reference", "target"}) {
    EXPECT_NE(variables.find(name), nullptr) << name;
  }
  EXPECT_EQ(variables.find("garbage"), nullptr);
  unit.clear();
  churn();
  EXPECT_EQ(variables.find("cached"), nullptr);
}

}  // namespace
}  // namespace spry::state
