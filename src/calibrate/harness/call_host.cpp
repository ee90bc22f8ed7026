#include "calibrate/harness/call_host.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "shell/utilities/identity/forms.hpp"
#include "shell/utilities/support/paths.hpp"
#include "sys/write.hpp"

namespace spry::calibrate {

CallHost::CallHost(int directory, std::vector<std::string> environment, std::string piped_input)
    : directory_(directory),
      environment_(std::move(environment)),
      piped_input_(std::move(piped_input)) {
  for (int descriptor = 0; descriptor < 3; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) >= 0) kinds_[descriptor] = Endpoint::Kind::kernel;
  }
}

const char* CallHost::environment(std::string_view name) {
  for (const std::string& entry : environment_) {
    if (entry.starts_with(name) && entry[name.size()] == '=') return &entry[name.size() + 1];
  }
  return nullptr;
}

mode_t CallHost::umask() {
  const mode_t mask = ::umask(0);
  ::umask(mask);
  return mask;
}

Endpoint CallHost::endpoint(int descriptor) {
  const Endpoint::Kind kind = kinds_[descriptor];
  return {kind, kind == Endpoint::Kind::kernel ? descriptor : -1};
}

std::optional<std::string_view> CallHost::peek_input(std::size_t limit) {
  std::string rest = piped_input_;
  if (kinds_[0] != Endpoint::Kind::memory) {
    struct stat status;
    if (!stat_endpoint(*this, 0, status) || !S_ISREG(status.st_mode)) return std::nullopt;
    const off_t offset = lseek(0, 0, SEEK_CUR);
    rest.resize(static_cast<std::size_t>(status.st_size - offset));
    if (pread(0, rest.data(), rest.size(), offset) < 0) return std::nullopt;
  }
  if (rest.size() > limit) return std::nullopt;
  const bool is_file = kinds_[0] == Endpoint::Kind::kernel;
  if (forms_ != nullptr) *forms_ |= utilities::form_of_input(is_file);
  return peeked_.emplace_back(std::move(rest));
}

void CallHost::consume_input(std::size_t size) {
  std::string skipped(size, '\0');
  if (read(0, skipped.data(), size) != static_cast<ssize_t>(size)) std::abort();
  piped_input_.erase(0, size);
}

int CallHost::write(int descriptor, std::string_view bytes) {
  if (kinds_[descriptor] == Endpoint::Kind::closed) return EBADF;
  const int error = sys::write_all(descriptor, bytes);
  if (descriptor == 1 && !bytes.empty()) has_unchecked_output_ = error == 0;
  return error;
}

int CallHost::close_output() {
  return std::exchange(has_unchecked_output_, false) && close(1) != 0 ? errno : 0;
}

char* const* CallHost::whole_environment() {
  entries_.clear();
  for (std::string& entry : environment_) entries_.push_back(entry.data());
  entries_.push_back(nullptr);
  return entries_.data();
}

int CallHost::run(const utilities::Command& command) {
  std::vector<std::string> words(command.arguments.begin(), command.arguments.end());
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  if (const pid_t child = command.replaces ? 0 : fork(); child != 0) {
    int wait_status = 0;
    if (waitpid(child, &wait_status, 0) != child) std::abort();
    return wait_status;
  }
  if (command.reads_nothing) dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), 0);
  if (fchdir(directory_) == 0) execve(command.path, argv.data(), command.environment);
  _exit(command.report_failure(errno));
}

std::optional<int> CallHost::sleep(std::int64_t microseconds) {
  return usleep(static_cast<useconds_t>(microseconds));
}

}  // namespace spry::calibrate
