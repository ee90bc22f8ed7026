#pragma once

#include <list>
#include <string>
#include <vector>

#include "bench/results/report.hpp"
#include "bench/support/file.hpp"

namespace spry::bench {

/// Empty for none, and "-" for standard output.
struct OutputPaths {
  std::string json;
  std::string csv;
  std::string markdown;
  std::string html;
  /// hyperfine's forms.
  std::string export_json{}, export_csv{}, export_markdown{}, export_asciidoc{}, export_org{};
};

/// The places that a report goes to. They are opened at once, so that one that cannot be written
/// is found before the run, but what they held stays until there is a report to replace it.
class Outputs {
 public:
  /// Refuses to overwrite any of `inputs`.
  explicit Outputs(const OutputPaths& paths, const std::vector<std::string>& inputs = {});

  /// Whether the text for people may have colour.
  bool wants_colour() const;

  /// `text` goes to standard output, or to standard error if another format goes there. One
  /// output that fails does not stop the others.
  void write(const Report& report, std::string_view text);

 private:
  using Format = std::string (*)(const Report&);

  /// Removes the file again if it was made for a report that never came.
  class Output {
   public:
    Output(const std::string& path, Format format);
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    ~Output();

    const File& file() const { return file_; }
    bool is_standard() const { return path_ == "-"; }
    void write(const Report& report);

   private:
    std::string path_;
    bool provisional_;
    File file_;
    Format format_;
  };

  void add(const std::string& path, Format format, const std::vector<std::string>& inputs);

  std::list<Output> outputs_;
  bool standard_output_is_taken_ = false;
};

}  // namespace spry::bench
