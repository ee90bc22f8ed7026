#include "shell/utilities/files/progress.hpp"

#include <cerrno>

#include "base/text.hpp"
#include "shell/utilities/files/quoting.hpp"
#include "shell/utilities/support/missing.hpp"
#include "shell/utilities/support/output.hpp"

namespace spry::utilities {

void Progress::fail(std::string_view action, std::string_view path, int error) {
  fail(concatenate({action, " ", always_quoted(host_, path)}), error);
}

void Progress::fail(std::string_view action, std::string_view path, std::string_view word,
                    std::string_view other, int error) {
  fail(concatenate({action, " ", always_quoted(host_, path), " ", word}), other, error);
}

void Progress::expect_failure(std::string_view path) {
  has_changed_ = has_changed_ || can_complain_of(host_, path);
}

Outcome Progress::fail_as_missing(std::string_view action, std::string_view path) {
  expect_failure(path);
  fail(action, path, ENOENT);
  return outcome_;
}

void Progress::fail(std::string_view message, int error) {
  if (!has_changed_) {
    outcome_ = would_fail;
    return;
  }
  report(host_, program_, {message}, error);
  outcome_.status = 1;
}

}  // namespace spry::utilities
