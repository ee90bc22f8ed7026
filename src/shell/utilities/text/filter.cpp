#include "shell/utilities/text/filter.hpp"

#include <climits>

#include "shell/utilities/support/missing.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/support/paths.hpp"

namespace spry::utilities {

const char* Filter::load(Arguments operands, std::size_t limit) {
  constexpr std::size_t most_operands = 256;
  static constexpr std::string_view standard_input[] = {"-"};
  if (operands.empty()) operands = standard_input;
  if (operands.size() == 1) only_operand_ = operands[0];
  if (operands.size() > most_operands) return "many operands";
  if (std::ranges::count(operands, "-") > 1) return "standard input named twice";
  if (const char* reason = check_sizes(host_, operands, limit)) return reason;
  inputs_.resize(operands.size());
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (const char* reason = inputs_[i].load(host_, operands[i], limit)) return reason;
    limit -= inputs_[i].bytes().size();
    if (inputs_[i].is_standard_input()) to_consume_ = inputs_[i].bytes().size();
  }
  return nullptr;
}

const char* Filter::load_one(Arguments operands) {
  return operands.size() > 1 ? "several operands" : load(operands);
}

Outcome Filter::fail_to_load(const char* reason, const MissingFile& words) {
  if (!may_report_missing(host_, only_operand_) || is_closed(host_, 1)) return decline(reason);
  const std::string name =
      words.quote == nullptr ? std::string(only_operand_) : words.quote(host_, only_operand_);
  report(host_, program_, {words.before, name, words.after}, ENOENT);
  return {words.status};
}

std::size_t Filter::total_size() const {
  std::size_t size = 0;
  for (const Input& input : inputs_) size += input.bytes().size();
  return size;
}

void Filter::stop_reading(const Input& input, std::size_t size, std::size_t block) {
  if (!input.is_standard_input()) return;
  if (!input.is_regular_file()) size = (size + block - 1) / block * block;
  to_consume_ = std::min(size, input.bytes().size());
}

bool Filter::writes_whole_blocks() {
  struct stat status;
  return stat_endpoint(host_, 1, status) && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode));
}

Outcome Filter::finish(std::string_view output, int status, const WriteFailure& failure) {
  if (is_closed(host_, 1)) return decline("closed output");
  if (!warning_.empty()) host_.write(2, warning_);
  // The words for a failure in long output depend on the real program's buffering. If the very
  // first block is refused nothing has happened yet, so that program can say them itself.
  const bool is_unsure = output.size() >= (failure.varies ? 1 : PIPE_BUF);
  if (warning_.empty() && is_unsure && writes_whole_blocks()) {
    if (host_.write(1, output.substr(0, PIPE_BUF)) != 0) return decline("unwritable output");
    output.remove_prefix(std::min<std::size_t>(output.size(), PIPE_BUF));
  }
  if (to_consume_ != 0) host_.consume_input(to_consume_);
  const int error = output.empty() ? 0 : host_.write(1, output);
  if (error == 0) return {status};
  report(host_, program_, {failure.message}, failure.names_cause ? error : 0);
  if (failure.repeats_on_close) report(host_, program_, {"write error"}, 0);
  return {failure.status};
}

}  // namespace spry::utilities
