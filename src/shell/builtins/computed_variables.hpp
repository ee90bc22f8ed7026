#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shell/builtins/builtin.hpp"
#include "shell/state/computed.hpp"

namespace spry::builtins {

enum class Special : std::uint8_t {
  // These change by themselves.
  random = 1,
  secure_random,
  seconds,
  epoch_seconds,
  epoch_time,
  process_id,
  subshell,
  command,
  shell_name,
  history_number,
  // These are only costly to find out, or follow the shell's state.
  last_argument,
  options,
  shopts,
  user,
  effective_user,
  own_path,
  login_shell,
  host_name,
  command_string,
  // Arrays.
  version,
  groups,
  statuses,
  directories,
  function_names,
  aliases,
  locations,
  // These cannot be unset.
  sources,
  call_lines,
  argument_counts,
  arguments,
};

inline constexpr std::string_view machine_name =
#if defined(__x86_64__)
    "x86_64-pc-linux-gnu";
#elif defined(__aarch64__)
    "aarch64-unknown-linux-gnu";
#else
    "unknown-unknown-linux-gnu";
#endif

/// Makes the values of bash's special variables. What a subshell may change, such as the seed of
/// RANDOM, it keeps in variables that no script can name, so that the journal undoes it.
class ComputedVariables final : public state::Computer {
 public:
  ComputedVariables(state::State& state, Evaluator& evaluator)
      : state_(state), evaluator_(evaluator) {}

  void compute(std::uint8_t which, state::Value& result) override;
  void fill(std::uint8_t which, Ref<state::Compound>& array) override;
  bool take(std::uint8_t which, std::string_view subscript, std::string_view text) override;
  void set_posix_mode(bool on) override;

  void start_counting_seconds(std::int64_t from);

 private:
  std::int64_t recall(std::string_view name);
  void keep(std::string_view name, std::int64_t number);
  std::int64_t next_random();
  void seed_random(std::uint32_t seed, std::uint32_t last);
  std::int64_t subshell_level() const;
  std::string text_of(Special which);
  void list(Special which);
  void list_frames(Special which);
  void list_arguments(bool counts);
  void fill_table(Special which, Ref<state::Compound>& array);

  state::State& state_;
  Evaluator& evaluator_;
  std::vector<state::Element> elements_;  // What `list` has found.
  NameTable<Named> shell_names_;          // Every text that $0 has been given.
};

}  // namespace spry::builtins
