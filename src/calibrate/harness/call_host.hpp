#pragma once

#include <list>
#include <string>
#include <vector>

#include "shell/utilities/host.hpp"

namespace spry::calibrate {

using utilities::Endpoint;

/// A Host on this process's descriptors 0 to 2.
class CallHost final : public utilities::Host {
 public:
  /// `piped_input` is all that descriptor 0 holds, if that is a pipe.
  CallHost(int directory, std::vector<std::string> environment, std::string piped_input = "");

  /// Presents a descriptor as the shell does a pipe between its own stages.
  void show_as_memory(int descriptor) { kinds_[descriptor] = Endpoint::Kind::memory; }

  /// From now on, looking at standard input adds its form to `forms`.
  void note_input_in(utilities::Forms& forms) { forms_ = &forms; }

  int directory() override { return directory_; }
  const char* environment(std::string_view name) override;
  mode_t umask() override;
  Endpoint endpoint(int descriptor) override;
  std::optional<std::string_view> peek_input(std::size_t limit) override;
  void consume_input(std::size_t size) override;
  int write(int descriptor, std::string_view bytes) override;
  int close_output() override;
  char* const* whole_environment() override;
  bool may_run_commands() override { return true; }
  int run(const utilities::Command& command) override;
  std::optional<int> sleep(std::int64_t microseconds) override;

 private:
  int directory_;
  std::vector<std::string> environment_;
  std::vector<char*> entries_;
  std::string piped_input_;
  std::list<std::string> peeked_;
  Endpoint::Kind kinds_[3] = {};
  utilities::Forms* forms_ = nullptr;
  bool has_unchecked_output_ = false;
};

}  // namespace spry::calibrate
