#include "bench/cli/commands.hpp"

#include <cstdio>

#include "bench/report/formats.hpp"
#include "bench/support/failure.hpp"

namespace spry::bench {

void complain(std::string_view message) {
  const std::string line = fmt::format("spry-bench: {}\n", message);
  static_cast<void>(std::fwrite(line.data(), 1, line.size(), stderr));
}

OutputPaths output_paths(const CommonOptions& options) {
  return {options.json, options.csv, options.markdown, options.html};
}

void publish(Report& report, Outputs& outputs, const std::string& error, Look look) {
  std::erase_if(report.results, [](const Result& result) { return result.samples.empty(); });
  if (!report.complete) {
    report.warnings.push_back(fmt::format("{}; these are the samples taken until then",
                                          error.empty() ? "interrupted" : "stopped by a failure"));
  }
  if (!report.results.empty()) {
    const bool colour = look == Look::automatic ? outputs.wants_colour() : look == Look::coloured;
    outputs.write(report, look == Look::none ? "" : to_text(report, colour));
  } else if (error.empty()) {
    fail("{} before the first sample", report.complete ? "every case failed" : "interrupted");
  }
  if (!error.empty()) throw Failure(error);
}

}  // namespace spry::bench
