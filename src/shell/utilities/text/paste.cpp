#include <string>
#include <vector>

#include "base/utf8.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/filter.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption paste_options[] = {{"delimiters", 'd'}, {"serial", 's'}};
constexpr std::size_t largest_pasted = std::size_t{64} << 10;
constexpr std::size_t most_columns = 16;

/// The value of -d, with a NUL for a delimiter that is empty.
std::optional<std::string> parse_delimiters(std::string_view text) {
  if (!utf8::is_ascii(text)) return std::nullopt;
  std::string delimiters(text.empty() ? 1 : 0, '\0');
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\') {
      delimiters += text[i];
      continue;
    }
    const std::size_t escape = std::string_view("nt\\0").find(text.substr(++i, 1));
    if (i == text.size() || escape == std::string_view::npos) return std::nullopt;
    delimiters += "\n\t\\"[escape];
  }
  return delimiters;
}

class Paster {
 public:
  explicit Paster(std::string_view delimiters) : delimiters_(delimiters) {}

  void add_cell(std::string_view& text) {
    if (cells_ > 0) {
      const char delimiter = delimiters_[(cells_ - 1) % delimiters_.size()];
      if (delimiter != '\0') output_.push_back(delimiter);
    }
    ++cells_;
    output_.append(take_line(text));
  }

  void end_row() {
    output_.push_back('\n');
    cells_ = 0;
  }

  std::string_view output() const { return output_.view(); }

 private:
  std::string_view delimiters_;
  std::size_t cells_ = 0;
  Buffer output_;
};

}  // namespace

Outcome run_paste(Host& host, Arguments arguments) {
  Options options(host, arguments, "d:s", paste_options);
  std::optional<std::string> delimiters = "\t";
  bool is_serial = false;
  while (const char option = options.next()) {
    if (option == 'd') delimiters = parse_delimiters(options.value());
    if (option == Options::unknown || !delimiters) return unknown_option;
    is_serial |= option == 's';
  }
  if (options.operands().size() > most_columns) return unsupported_operands;
  // Every "-" takes its lines from the one standard input.
  std::vector<std::string_view> sources;
  std::vector<std::size_t> columns;
  for (const std::string_view name : options.operands()) {
    const auto source = name == "-" ? std::ranges::find(sources, name) : sources.end();
    columns.push_back(static_cast<std::size_t>(source - sources.begin()));
    if (source == sources.end()) sources.push_back(name);
  }
  if (columns.empty()) columns.push_back(0);
  Filter filter(host, arguments);
  if (const char* reason = filter.load(sources, largest_pasted)) return decline(reason);
  std::vector<std::string_view> texts;
  for (const Input& input : filter.inputs()) texts.push_back(input.bytes());

  Paster paster(*delimiters);
  while (!is_serial && !std::ranges::all_of(texts, &std::string_view::empty)) {
    for (const std::size_t column : columns) paster.add_cell(texts[column]);
    paster.end_row();
  }
  for (std::size_t i = 0; is_serial && i < columns.size(); ++i) {
    while (!texts[columns[i]].empty()) paster.add_cell(texts[columns[i]]);
    paster.end_row();
  }
  return filter.finish(paster.output());
}

}  // namespace spry::utilities
