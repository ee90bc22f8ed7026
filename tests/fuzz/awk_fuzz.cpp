// The input is an awk program, then a form feed and its standard input. It can change no file.

#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "shell/utilities/identity/releases.hpp"
#include "shell/utilities/list.hpp"

namespace spry::utilities {
namespace {

class SealedHost final : public Host {
 public:
  explicit SealedHost(std::string_view input) : input_(input) {}

  bool has_had_effect() const { return has_had_effect_; }

  const char* environment(std::string_view name) override {
    return name == "LANG" ? "C.UTF-8" : nullptr;
  }
  char* const* whole_environment() override { return &no_variable_; }
  int directory() override { return -1; }
  mode_t umask() override { return 022; }
  Endpoint endpoint(int /*descriptor*/) override { return {Endpoint::Kind::memory}; }
  std::optional<std::string_view> peek_input(std::size_t limit) override {
    return input_.size() <= limit ? std::optional(input_) : std::nullopt;
  }
  void consume_input(std::size_t size) override {
    if (size > input_.size()) std::abort();
    has_had_effect_ = true;
  }
  int write(int /*descriptor*/, std::string_view /*bytes*/) override {
    has_had_effect_ = true;
    return 0;
  }
  int close_output() override { return 0; }
  bool begin_changes() override { return false; }

 private:
  std::string_view input_;
  char* no_variable_ = nullptr;
  bool has_had_effect_ = false;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::size_t divide = input.find('\f');
  const std::string program(input.substr(0, divide));
  const std::string_view arguments[] = {"awk", "--", program};
  for (const Package package : {Package::mawk, Package::gawk}) {
    SealedHost host(input.substr(divide + 1));
    host.model.release = {package, version_number(maker_of(package).oldest())};
    if (run_awk(host, arguments).declined != nullptr && host.has_had_effect()) std::abort();
  }
  return 0;
}

}  // namespace spry::utilities
