#include "shell/utilities/text/diff/listing.hpp"

#include "base/text.hpp"
#include "shell/utilities/text/lines.hpp"

namespace spry::utilities::diff {
namespace {

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

class Lister {
 public:
  Lister(Buffer& output, Lines before, Lines after, const Layout& layout)
      : output_(output), before_(before), after_(after), layout_(layout) {}

  void list(std::span<const Change> changes) {
    while (!changes.empty()) {
      std::size_t count = 1;
      if (layout_.is_unified) {
        while (count < changes.size() && are_near(changes[count - 1], changes[count])) ++count;
        put_hunk(changes.first(count));
      } else {
        put_change(changes[0]);
      }
      changes = changes.subspan(count);
    }
  }

 private:
  bool are_near(const Change& first, const Change& second) const {
    return second.removed.begin - first.removed.end <= 2 * layout_.context;
  }

  void put_lines(std::string_view mark, Lines lines, Range range) {
    for (const std::string_view line : lines.subspan(range.begin, range.size())) {
      output_.append(mark);
      output_.append(line);
      if (!line.ends_with('\n')) output_.append("\n\\ No newline at end of file\n");
    }
  }

  /// An empty range is named by the line before it.
  void put_range(Range range) {
    append_count(output_, range.size() == 0 ? range.begin : range.begin + 1);
    if (layout_.is_unified ? range.size() == 1 : range.size() <= 1) return;
    output_.push_back(',');
    append_count(output_, layout_.is_unified ? range.size() : range.end);
  }

  void put_change(const Change& change) {
    const char action = change.removed.size() == 0 ? 'a' : change.added.size() == 0 ? 'd' : 'c';
    put_range(change.removed);
    output_.push_back(action);
    put_range(change.added);
    output_.push_back('\n');
    put_lines("< ", before_, change.removed);
    if (action == 'c') output_.append("---\n");
    put_lines("> ", after_, change.added);
  }

  void put_function_before(std::size_t line) {
    constexpr std::size_t most_shown = 40;
    for (; searched_ < line; ++searched_) {
      const std::string_view text = before_[searched_];
      if (is_name_start(text[0]) || text[0] == '$') function_ = text.substr(0, most_shown);
    }
    if (function_.empty()) return;
    while (is_space(function_.back())) function_.remove_suffix(1);
    output_.push_back(' ');
    output_.append(function_);
  }

  void put_hunk(std::span<const Change> changes) {
    const Change& first = changes.front();
    const Change& last = changes.back();
    const std::size_t above = std::min(layout_.context, first.removed.begin);
    const std::size_t below = std::min(layout_.context, before_.size() - last.removed.end);
    std::size_t line = first.removed.begin - above;
    output_.append("@@ -");
    put_range({line, last.removed.end + below});
    output_.append(" +");
    put_range({first.added.begin - above, last.added.end + below});
    output_.append(" @@");
    if (layout_.shows_functions) put_function_before(line);
    output_.push_back('\n');
    for (const Change& change : changes) {
      put_lines(" ", before_, {line, change.removed.begin});
      put_lines("-", before_, change.removed);
      put_lines("+", after_, change.added);
      line = change.removed.end;
    }
    put_lines(" ", before_, {line, line + below});
  }

  Buffer& output_;
  Lines before_;
  Lines after_;
  const Layout& layout_;
  std::size_t searched_ = 0;
  std::string_view function_;
};

}  // namespace

void append_listing(Buffer& output, std::string_view before, std::string_view after,
                    const Layout& layout) {
  const std::vector<std::string_view> left = split_lines(before);
  const std::vector<std::string_view> right = split_lines(after);
  Lister(output, left, right, layout).list(find_changes(left, right, layout.context));
}

}  // namespace spry::utilities::diff
