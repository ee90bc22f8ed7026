// The input is a format and its arguments, with a NUL after each.

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "shell/builtins/format.hpp"

namespace {

using spry::Buffer;
using Words = std::span<const std::string_view>;

void require(bool condition) {
  if (!condition) std::abort();
}

/// Refuses large output, as a full disk would.
struct Host final : spry::builtins::FormatHost {
  void complain(std::initializer_list<std::string_view> /*pieces*/) override { has_failed = true; }
  bool is_utf8() override { return true; }
  bool drain() override {
    has_failed = true;
    return false;
  }

  bool has_failed = false;
};

struct Extensions final : spry::builtins::FormatExtensions {
  bool store_count(std::string_view /*name*/, std::int64_t count) override { return count >= 0; }
  std::string time_text(std::string_view format, std::int64_t /*time*/) override {
    return std::string(format);
  }
  bool has_long_reals() override { return true; }
};

/// bash's printf may warn and still succeed, but never fails in silence.
void check_extended(std::string_view text, Words arguments) {
  Buffer out;
  Host host;
  Extensions extensions;
  require(spry::builtins::format(out, text, arguments, host, &extensions) == 0 || host.has_failed);
}

/// Empty if it fails.
std::string formatted(std::string_view text, Words arguments) {
  Buffer out;
  Host host;
  const int status = spry::builtins::format(out, text, arguments, host);
  require((status != 0) == host.has_failed);
  return status == 0 ? std::string(out.view()) : std::string();
}

/// The shortcuts for plain directives must agree with the general path.
void check_shortcuts(const std::string_view& argument) {
  const Words one(&argument, 1);
  require(formatted("%s", one) == formatted("%1$-s", one));
  require(formatted("%d", one) == formatted("%1i", one));
  require(formatted("%b", one) == formatted("%.999999b", one));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string input(reinterpret_cast<const char*>(data), size);
  std::vector<std::string_view> words;
  for (std::size_t start = 0; start <= size; start += words.back().size() + 1) {
    words.emplace_back(input.c_str() + start);
  }
  const Words arguments = Words(words).subspan(1);
  formatted(words[0], arguments);
  check_extended(words[0], arguments);
  for (const std::string_view& argument : arguments) check_shortcuts(argument);
  return 0;
}
