#include "bench/report/outputs.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/report/formats.hpp"
#include "bench/results/json.hpp"
#include "bench/support/failure.hpp"

namespace spry::bench {
namespace {

bool is_absent(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) != 0 && errno == ENOENT;
}

bool is_same_regular_file(const File& file, const std::string& path) {
  struct stat first {};
  struct stat second {};
  return fstat(file.fd(), &first) == 0 && stat(path.c_str(), &second) == 0 &&
         S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

File standard_output() { return File::duplicate(STDOUT_FILENO, "standard output"); }

}  // namespace

Outputs::Output::Output(const std::string& path, Format format)
    : path_(path),
      provisional_(path != "-" && is_absent(path)),
      file_(path == "-" ? standard_output() : File(path, O_WRONLY | O_CREAT)),
      format_(format) {}

Outputs::Output::~Output() {
  if (provisional_) unlink(path_.c_str());
}

void Outputs::Output::write(const Report& report) {
  const std::string text = format_(report);
  if (!is_standard()) file_.clear();
  file_.write(text);
  provisional_ = false;
}

Outputs::Outputs(const OutputPaths& paths, const std::vector<std::string>& inputs) {
  add(paths.json, to_json, inputs);
  add(paths.csv, to_csv, inputs);
  add(paths.markdown, to_markdown, inputs);
  add(paths.html, to_html, inputs);
  add(paths.export_json, to_json_for_hyperfine, inputs);
  add(paths.export_csv, to_summary_csv, inputs);
  add(paths.export_markdown, to_summary_markdown, inputs);
  add(paths.export_asciidoc, to_summary_asciidoc, inputs);
  add(paths.export_org, to_summary_org, inputs);
}

void Outputs::add(const std::string& path, Format format, const std::vector<std::string>& inputs) {
  if (path.empty()) return;
  const bool standard = path == "-" || path == "/dev/stdout";
  if (standard && std::exchange(standard_output_is_taken_, true)) {
    fail("only one format can go to standard output");
  }
  for (const Output& other : outputs_) {
    if (is_same_regular_file(other.file(), path)) fail("{} is named for two formats", path);
  }
  const File& file = outputs_.emplace_back(standard ? "-" : path, format).file();
  for (const std::string& input : inputs) {
    if (is_same_regular_file(file, input)) fail("{} is an input, and would be overwritten", path);
  }
}

bool Outputs::wants_colour() const {
  return isatty(standard_output_is_taken_ ? STDERR_FILENO : STDOUT_FILENO) != 0 &&
         environment_or("NO_COLOR", "").empty() && environment_or("TERM", "") != "dumb";
}

void Outputs::write(const Report& report, std::string_view text) {
  std::string errors;
  // Standard output comes last: a reader that has gone away ends the program.
  for (const bool standard : {false, true}) {
    for (Output& output : outputs_) {
      if (output.is_standard() != standard) continue;
      try {
        output.write(report);
      } catch (const Failure& failure) {
        errors += (errors.empty() ? "" : "; ") + std::string(failure.what());
      }
    }
  }
  (standard_output_is_taken_ ? File::duplicate(STDERR_FILENO, "standard error") : standard_output())
      .write(text);
  if (!errors.empty()) throw Failure(errors);
}

}  // namespace spry::bench
