// The end of a run, when what it did takes effect.

#include <fcntl.h>

#include <climits>

#include "base/text.hpp"
#include "shell/utilities/awk/streams.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/support/output.hpp"
#include "sys/write.hpp"

namespace spry::utilities::awk {
namespace {

constexpr int fatal_status = 2;
constexpr const char* input_left_unread = "input left unread";

int complain_as_mawk(Host& host, std::string_view program, std::string_view file, int error) {
  const std::string_view quote = host.has(quirk::mawk_quotes_file_names) ? "\"" : "";
  host.write(2, concatenate({program, ": close failed on file ", quote, file, quote, " (",
                             error_text(error), ")\n"}));
  return fatal_status;
}

}  // namespace

/// The real programs read by blocks, and give nothing back.
std::size_t Streams::input_taken() const {
  for (const auto& source : sources_) {
    if (source->is_pipe && !source->reader.has_taken_all()) refuse(input_left_unread);
  }
  if (standard_input_ == nullptr) return 0;
  const Reader& reader = standard_input_->reader;
  if (reader.has_taken_all()) return reader.size();
  const auto block = static_cast<std::size_t>(standard_input_->input.status().st_blksize);
  const bool is_usual = block == 0 || block == Reader::block_size;
  if (reader.position() >= Reader::block_size || !is_usual) refuse(input_left_unread);
  return Reader::block_size;
}

/// Returns 0, or the status after a failure.
int Streams::write_files(std::string_view program) {
  Host& host = context_.host;
  std::erase_if(sinks_, [](const auto& sink) { return is_null_device(sink->status); });
  if (sinks_.empty()) return 0;
  if (is_file_size_limited()) refuse("file size limit");
  if (!host.begin_changes()) refuse("it changes files");
  int status = 0;
  for (const auto& sink : sinks_) {
    const int flags = O_WRONLY | O_CREAT | O_NONBLOCK | O_NOCTTY | O_CLOEXEC |
                      (sink->truncates ? O_TRUNC : O_APPEND);
    File file = File::from_call(openat(host.directory(), sink->name.data(), flags, 0666));
    if (!file && !has_had_effect_) refuse(would_fail.declined);
    has_had_effect_ = true;
    int error = file ? sys::write_all(file.descriptor(), sink->text.view()) : file.error();
    if (error == 0) error = file.close();
    if (error == 0 || std::exchange(status, fatal_status) != 0) continue;
    if (context_.is_gawk()) {
      report(host, program, {"fatal: flush to \"", sink->name, "\" failed"}, error);
    } else {
      complain_as_mawk(host, program, sink->name, error);
    }
  }
  return status;
}

/// Likewise.
int Streams::write_output(std::string_view program) {
  Host& host = context_.host;
  std::string_view text = output_.view();
  struct stat status;
  int error = 0;
  // A pipe or a device takes the first block whole or not at all, so the real program can say why.
  if (!has_had_effect_ && !text.empty() && stat_endpoint(host, 1, status) &&
      (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode))) {
    const std::string_view block = text.substr(0, PIPE_BUF);
    if (host.write(1, block) != 0) refuse("unwritable output");
    text.remove_prefix(block.size());
  }
  if (!text.empty()) error = host.write(1, text);
  const int late_error = host.close_output();
  if (error == 0 && !context_.is_gawk()) error = late_error;  // gawk does not close it.
  if (error == 0) return 0;
  if (!context_.is_gawk()) return complain_as_mawk(host, program, "/dev/stdout", error);
  report(host, program, {"warning: error writing standard output"}, error);
  return 1;
}

Outcome Streams::commit(std::string_view program, int status) {
  Host& host = context_.host;
  // Messages overtake the output only while that lies in the real program's buffer.
  if (!errors_.empty() && !output_.empty() &&
      (has_flushed_ || output_.size() >= Reader::block_size || is_terminal(host, 1))) {
    refuse("output mixed with messages");
  }
  const std::size_t taken = input_taken();
  if (const int failure = write_files(program)) status = failure;
  if (!errors_.empty()) {
    if (host.write(2, errors_.view()) != 0) status = fatal_status;
    has_had_effect_ = true;
  }
  if (const int failure = write_output(program)) {
    if (status == 0 || !context_.is_gawk()) status = failure;
  }
  if (standard_input_ != nullptr) standard_input_->input.consume(host, taken);
  return {status};
}

}  // namespace spry::utilities::awk
