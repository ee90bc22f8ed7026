#include <fcntl.h>

#include <cerrno>
#include <vector>

#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/files/progress.hpp"
#include "shell/utilities/files/quoting.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/input.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/support/paths.hpp"
#include "shell/utilities/text/lines.hpp"
#include "sys/write.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption tee_options[] = {{"append", 'a'}};
constexpr std::size_t most_files = 8;

// The real one's, which decides how much the files hold if a write ends it.
constexpr std::size_t tee_block_size = 8192;

class Outputs {
 public:
  explicit Outputs(Progress& progress) : progress_(progress) {}

  void open(std::string_view path, bool appends) {
    const int flags =
        O_WRONLY | O_CREAT | O_NONBLOCK | O_NOCTTY | O_CLOEXEC | (appends ? O_APPEND : O_TRUNC);
    File file = File::from_call(openat(progress_.host().directory(), path.data(), flags, 0666));
    if (!file) return fail(path, file.error());
    progress_.note_change();
    files_.push_back({path, std::move(file)});
  }

  /// Returns whether any output is left.
  bool write(std::string_view block) {
    progress_.note_change();
    if (const int error = prints_ ? progress_.host().write(1, block) : 0) {
      prints_ = false;
      if (error != EPIPE) fail("standard output", error);
    }
    bool any_left = prints_;
    for (Output& output : files_) {
      if (const int error = output.file ? sys::write_all(output.file.descriptor(), block) : 0) {
        output.file = File();
        fail(output.path, error);
      }
      if (output.file) any_left = true;
    }
    return any_left;
  }

  void close_all() {
    for (Output& output : files_) {
      if (const int error = output.file ? output.file.close() : 0) fail(output.path, error);
    }
  }

 private:
  struct Output {
    std::string_view path;
    File file;
  };

  void fail(std::string_view path, int error) {
    progress_.fail(quoted_if_needed(progress_.host(), path), error);
  }

  Progress& progress_;
  std::vector<Output> files_;
  bool prints_ = true;
};

bool is_plain_output(Host& host, Surveyor& surveyor, std::string_view path, const Input& input) {
  if (path == "/dev/null") {
    struct stat status;
    return stat(path.data(), &status) == 0 && is_null_device(status);
  }
  const Operand operand = surveyor.follow(path);
  if (operand.is_missing()) return !path.ends_with('/');
  return operand.is_file() && !is_same_file(operand.status, input.status()) &&
         !is_standard_output(host, operand.status);
}

}  // namespace

Outcome run_tee(Host& host, Arguments arguments) {
  Options options(host, arguments, "a", tee_options);
  bool appends = false;
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    appends = true;
  }
  const Arguments paths = options.operands();
  if (paths.size() > most_files) return unsupported_operands;
  if (is_closed(host, 1) || is_closed(host, 2)) return decline("closed output");
  if (is_file_size_limited()) return decline("file size limit");
  Input input;
  if (const char* reason = input.load(host, "-", largest_input)) return decline(reason);
  Surveyor surveyor(host);
  for (const std::string_view path : paths) {
    if (!is_plain_output(host, surveyor, path, input)) return doubtful_operand;
  }

  Progress progress(host, arguments);
  Outputs outputs(progress);
  for (const std::string_view path : paths) {
    outputs.open(path, appends);
    if (progress.has_declined()) return progress.outcome();
  }
  for (std::size_t done = 0; done < input.bytes().size(); done += tee_block_size) {
    const std::string_view block = input.bytes().substr(done, tee_block_size);
    input.consume(host, block.size());
    if (!outputs.write(block)) break;
  }
  outputs.close_all();
  return progress.outcome();
}

}  // namespace spry::utilities
