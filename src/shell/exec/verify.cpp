#include "shell/exec/verify.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "shell/io/report.hpp"
#include "shell/profile/format.hpp"
#include "shell/profile/hooks.hpp"
#include "shell/profile/log_file.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/support/paths.hpp"
#include "shell/utilities/table.hpp"
#include "sys/error.hpp"

namespace spry::exec {
namespace {

using utilities::Host;

struct Result {
  Buffer& written_to(int descriptor) { return descriptor == STDOUT_FILENO ? output : errors; }

  int status = 0;
  Buffer output;
  Buffer errors;
  std::optional<std::size_t> unread;  // Of standard input, where that is known.
};

/// Lets a utility see all that it would, and only notes what it does.
class Rehearsal final : public Host {
 public:
  Rehearsal(Host& host, Result& result) : host_(host), result_(result) {}

  int directory() override { return host_.directory(); }
  const char* environment(std::string_view name) override { return host_.environment(name); }
  mode_t umask() override { return host_.umask(); }
  utilities::Endpoint endpoint(int descriptor) override { return host_.endpoint(descriptor); }

  std::optional<std::string_view> peek_input(std::size_t limit) override {
    std::optional<std::string_view> bytes = host_.peek_input(limit + consumed_);
    if (!bytes) return bytes;
    bytes->remove_prefix(std::min(consumed_, bytes->size()));
    result_.unread = bytes->size();
    return bytes;
  }

  void consume_input(std::size_t size) override {
    consumed_ += size;
    if (result_.unread) *result_.unread -= size;
  }

  int write(int descriptor, std::string_view bytes) override {
    result_.written_to(descriptor).append(bytes);
    return 0;
  }

  int close_output() override { return 0; }
  bool is_rehearsal() override { return true; }
  bool begin_changes() override { return false; }
  char* const* whole_environment() override { return host_.whole_environment(); }

 private:
  Host& host_;
  Result& result_;
  std::size_t consumed_ = 0;
};

/// Programs behave differently when they write to /dev/null, so that is not captured.
bool is_discarded(Host& host, int descriptor) {
  struct stat status {};
  return utilities::stat_endpoint(host, descriptor, status) && utilities::is_null_device(status);
}

/// Whether a pipe can stand in for it. It cannot for a closed one, or for /dev/full.
bool can_capture(Host& host, io::Table& io, int descriptor) {
  struct stat status {};
  if (!utilities::stat_endpoint(host, descriptor, status)) return io.is_open(descriptor);
  return !S_ISCHR(status.st_mode) || utilities::is_null_device(status) ||
         io.is_terminal(descriptor);
}

Result run_real(Host& host, const UtilityCall& call) {
  io::Channel output(call.io, io::Channel::Use::capture);
  io::Channel errors(call.io, io::Channel::Use::capture);
  Result result;
  {
    const io::RedirectionScope scope(call.io);
    if (!is_discarded(host, STDOUT_FILENO)) call.io.redirect(STDOUT_FILENO, output.open_writer());
    if (!is_discarded(host, STDERR_FILENO)) call.io.redirect(STDERR_FILENO, errors.open_writer());
    if (profile::recorder != nullptr) profile::recorder->note_decline("SPRY_VERIFY");
    result.status = call.programs.run_as_child(call.program, call.location);
  }
  output.finish();
  errors.finish();
  result.output.swap(output.captured());
  result.errors.swap(errors.captured());
  if (int left = 0; ioctl(call.io.kernel_descriptor(STDIN_FILENO), FIONREAD, &left) == 0) {
    result.unread = static_cast<std::size_t>(std::max(left, 0));
  }
  return result;
}

/// Shows both texts from the start of the line on which they part.
void describe_texts(Buffer& line, std::string_view what, std::string_view ours,
                    std::string_view real) {
  constexpr std::size_t most_before = 40;
  constexpr std::size_t most_shown = 80;
  if (ours == real) return;
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(ours, real).in1 - ours.begin());
  const std::size_t start =
      std::max(ours.substr(0, same).rfind('\n') + 1, same - std::min(same, most_before));
  line.append(concatenate({"\t", what, " from byte ", Decimal(static_cast<std::int64_t>(start))}));
  line.append(": ours \"");
  profile::append_printable(line, ours.substr(start), most_shown);
  line.append("\", real \"");
  profile::append_printable(line, real.substr(start), most_shown);
  line.push_back('"');
}

void describe_numbers(Buffer& line, std::string_view what, std::int64_t ours, std::int64_t real) {
  if (ours == real) return;
  line.append(concatenate({"\t", what, ": ours ", Decimal(ours), ", real ", Decimal(real)}));
}

std::string verdict_on(utilities::Arguments arguments, const Result& ours, const Result& real) {
  constexpr std::size_t longest_command = 2000;
  Buffer command;
  profile::append_command(command, arguments, longest_command);
  Buffer differences;
  describe_numbers(differences, "status", ours.status, real.status);
  describe_texts(differences, "output", ours.output.view(), real.output.view());
  describe_texts(differences, "messages", ours.errors.view(), real.errors.view());
  if (ours.unread && real.unread) {
    describe_numbers(differences, "unread input", static_cast<std::int64_t>(*ours.unread),
                     static_cast<std::int64_t>(*real.unread));
  }
  return concatenate(
      {differences.empty() ? "same\t" : "different\t", command.view(), differences.view(), "\n"});
}

void append_to_log(const UtilityCall& call, const std::string& log, std::string_view verdict) {
  const sys::Descriptor file = profile::open_log(log.c_str());
  const int error = file ? profile::write_quietly(file.get(), verdict) : errno;
  if (error == 0) return;
  io::report(call.state, call.io,
             {"SPRY_VERIFY: cannot write ", log, ": ", sys::error_text(error)});
}

}  // namespace

utilities::Outcome verify(const utilities::Utility& utility, const utilities::Model& model,
                          Host& host, const UtilityCall& call, const std::string& log) {
  if (!can_capture(host, call.io, STDOUT_FILENO) || !can_capture(host, call.io, STDERR_FILENO)) {
    return utilities::decline("SPRY_VERIFY");
  }
  const utilities::Arguments arguments = call.program.arguments;
  Result ours;
  Rehearsal rehearsal(host, ours);
  const utilities::Outcome outcome = utilities::imitate(utility, model, rehearsal, arguments);
  if (outcome.declined != nullptr) return outcome;
  ours.status = outcome.status;
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    if (is_discarded(host, descriptor)) ours.written_to(descriptor).clear();
  }
  const Result real = run_real(host, call);
  append_to_log(call, log, verdict_on(arguments, ours, real));
  int error = host.write(STDOUT_FILENO, real.output.view());
  if (error == 0) error = host.close_output();
  host.write(STDERR_FILENO, real.errors.view());
  if (error == 0) return {real.status};
  utilities::report(host, arguments[0], {"write error"}, error);
  return {utility.write_failure_status};
}

}  // namespace spry::exec
