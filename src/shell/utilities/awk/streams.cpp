#include "shell/utilities/awk/streams.hpp"

#include <strings.h>

#include <string>

#include "base/text.hpp"
#include "shell/utilities/files/names.hpp"
#include "shell/utilities/files/operand.hpp"

namespace spry::utilities::awk {
namespace {

constexpr std::size_t most_bytes_loaded = std::size_t{512} << 10;
constexpr std::size_t most_sinks = 64;
constexpr std::size_t most_sources = 256;
constexpr std::size_t steps_to_open = 1000;
constexpr const char* unusual_file = doubtful_operand.declined;
constexpr const char* input_is_output = "input is also output";

bool names_standard_input(std::string_view name) { return name == "-" || name == "/dev/stdin"; }

/// Two files that do not exist yet are told apart only by their last names.
bool might_be(const Sink& sink, std::string_view name, const struct stat& status) {
  if (status.st_mode != 0) return S_ISREG(status.st_mode) && is_same_file(sink.status, status);
  return sink.status.st_mode == 0 &&
         strcasecmp(last_component(sink.name).data(), last_component(name).data()) == 0;
}

}  // namespace

bool is_special_name(std::string_view name) {
  if (name == "/dev/null" || name.starts_with("/dev/shm/")) return false;
  return name.empty() || name == "-" || name.starts_with("/dev/") || name.starts_with("/inet");
}

std::string_view Streams::terminated(std::string_view name) {
  constexpr char terminator = '\0';
  const std::string_view parts[] = {name, {&terminator, 1}};
  return context_.join(parts).substr(0, name.size());
}

Source& Streams::load(std::string_view name) {
  const bool is_standard = names_standard_input(name);
  const bool is_descriptor = name.starts_with("/dev/fd/") && name != "/dev/fd/0";
  if (is_standard ? standard_input_ != nullptr : is_special_name(name) && !is_descriptor)
    refuse(unusual_file);
  if (sources_.size() == most_sources) refuse("many operands");
  context_.spend(steps_to_open);
  Source& source = *sources_.emplace_back(std::make_unique<Source>());
  const std::string_view operand = is_standard ? "-" : terminated(name);
  const char* reason = source.input.load(context_.host, operand, most_bytes_loaded - bytes_loaded_);
  if (reason != nullptr) refuse(reason);
  if (is_standard) standard_input_ = &source;
  source.is_pipe = is_descriptor;
  for (const auto& earlier : sources_) {
    const bool is_same = is_same_file(earlier->input.status(), source.input.status());
    if (earlier->is_pipe && is_same && earlier.get() != &source) refuse(unusual_file);
  }
  bytes_loaded_ += source.input.bytes().size();
  for (const auto& sink : sinks_) {
    if (source.input.is_regular_file() && is_same_file(sink->status, source.input.status()))
      refuse(input_is_output);
  }
  context_.admit(source.input.bytes());
  source.reader = Reader(source.input.bytes());
  return source;
}

Source& Streams::read_back(const Sink& sink) {
  const bool is_whole = sink.truncates || sink.status.st_mode == 0;
  const mode_t mode = sink.status.st_mode == 0 ? ~context_.host.umask() : sink.status.st_mode;
  constexpr mode_t usable = S_IRUSR | S_IWUSR;
  const bool is_ours = sink.status.st_mode == 0 || sink.status.st_uid == geteuid();
  if (sink.is_open || !is_whole || !is_ours || (mode & usable) != usable) refuse(input_is_output);
  if (sources_.size() == most_sources) refuse("many operands");
  Source& source = *sources_.emplace_back(std::make_unique<Source>());
  source.reader = Reader(context_.keep(sink.text.view()));
  return source;
}

Source* Streams::source(std::string_view name) {
  if (name.empty()) refuse(run_time_error);
  context_.spend(sources_.size() / 4);
  for (const auto& source : sources_) {
    if (same_text(source->name, name)) return source.get();
  }
  const Sink* written = name == "/dev/null" ? nullptr : find_sink(name);
  if (written == nullptr && !is_special_name(name) && name != "/dev/null") {
    context_.spend(steps_to_open);
    const std::string_view path = terminated(name);
    const Operand operand = Surveyor(context_.host).follow(path);
    if (operand.is_doubtful() || path.ends_with('/')) refuse(unusual_file);
    for (const auto& sink : sinks_) {
      if (might_be(*sink, path, operand.status)) refuse(input_is_output);
    }
    if (!operand.is_present()) return nullptr;
  }
  Source& source = written == nullptr ? load(name) : read_back(*written);
  source.name = name;
  return &source;
}

Sink* Streams::find_sink(std::string_view name) {
  context_.spend(sinks_.size() / 4);
  for (const auto& sink : sinks_) {
    if (same_text(sink->name, name)) return sink.get();
  }
  return nullptr;
}

Sink& Streams::add_sink(std::string_view name) {
  if (is_special_name(name) || name.ends_with('/')) refuse(unusual_file);
  if (sinks_.size() == most_sinks) refuse("many operands");
  context_.spend(steps_to_open);
  Host& host = context_.host;
  auto sink = std::make_unique<Sink>();
  sink->name = terminated(name);
  if (name == "/dev/null") {
    if (stat(sink->name.data(), &sink->status) != 0 || !is_null_device(sink->status))
      refuse(unusual_file);
    return *sinks_.emplace_back(std::move(sink));
  }
  const Operand operand = Surveyor(host).follow(sink->name);
  if (!operand.is_file() && !operand.is_missing()) refuse(unusual_file);
  if (operand.is_file()) sink->status = operand.status;
  const std::string changed(operand.is_file() ? name : folder_of(name));
  if (!may_write(host.directory(), changed.c_str())) refuse(would_fail.declined);
  for (const auto& other : sinks_) {
    if (might_be(*other, sink->name, sink->status)) refuse(unusual_file);
  }
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat status;
    if (stat_endpoint(host, descriptor, status) && is_same_file(status, sink->status))
      refuse(unusual_file);
  }
  return *sinks_.emplace_back(std::move(sink));
}

void Streams::check_unread(const Sink& sink) const {
  for (const auto& source : sources_) {
    const bool is_same =
        source->input.is_regular_file() && is_same_file(source->input.status(), sink.status);
    if (source->name == sink.name ||
        (is_same && (!source->is_finished || source.get() == standard_input_))) {
      refuse(input_is_output);
    }
  }
}

Buffer& Streams::sink(std::string_view name, bool appends) {
  if (name == "/dev/stdout") return output_;
  if (name == "/dev/stderr") return errors_;
  Sink* sink = find_sink(name);
  if (sink == nullptr) {
    sink = &add_sink(name);
  } else if (!sink->is_open && sink->status.st_mode == 0 &&
             (context_.host.umask() & S_IWUSR) != 0) {
    refuse(would_fail.declined);
  }
  if (std::exchange(sink->is_open, true)) return sink->text;
  check_unread(*sink);
  if (!appends) sink->text.clear();
  sink->truncates |= !appends;
  return sink->text;
}

bool Streams::close(std::string_view name) {
  if (is_special_name(name)) refuse(disputed);
  bool was_open = false;
  for (const auto& source : sources_) {
    if (!same_text(source->name, name)) continue;
    source->name = {};
    source->is_finished = was_open = true;
  }
  Sink* sink = find_sink(name);
  if (sink == nullptr || !std::exchange(sink->is_open, false)) return was_open;
  if (was_open) refuse(disputed);
  return true;
}

void Streams::flush(std::string_view name) {
  has_flushed_ = true;
  if (name.empty() || name == "/dev/stdout" || name == "/dev/stderr") return;
  const Sink* sink = find_sink(name);
  if (sink == nullptr || !sink->is_open) refuse(run_time_error);
}

}  // namespace spry::utilities::awk
