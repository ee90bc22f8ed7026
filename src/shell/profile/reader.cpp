#include "shell/profile/reader.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "shell/profile/format.hpp"

namespace spry::profile {
namespace {

constexpr std::size_t longest_line = std::size_t{64} * 1024;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view not_a_profile =
    "this is not a profile: it should start with #spry-profile";

struct Layout {
  std::string_view name;
  Kind kind;
  std::int64_t Record::*numbers[3];
  std::string_view Record::*texts[3];
};

constexpr Layout layouts[] = {
    {"shell", Kind::shell, {&Record::time, &Record::relative}, {&Record::name}},
    {"time", Kind::time, {&Record::line, &Record::duration, &Record::waiting}, {}},
    {"utility", Kind::utility, {&Record::line, &Record::duration, &Record::calls}, {&Record::name}},
    {"span", Kind::span, {&Record::line, &Record::time, &Record::duration}, {&Record::name}},
    {"spawn",
     Kind::spawn,
     {&Record::line, &Record::time, &Record::relative},
     {&Record::name, &Record::reason, &Record::command}},
    {"exec",
     Kind::exec,
     {&Record::line, &Record::time},
     {&Record::name, &Record::reason, &Record::command}},
    {"fork", Kind::fork, {&Record::line, &Record::time, &Record::relative}, {&Record::reason}},
    {"reap", Kind::reap, {&Record::time, &Record::relative, &Record::status}, {}},
    {"exit", Kind::exit, {&Record::time}, {}},
    {"avoided", Kind::avoided, {&Record::calls}, {}},
};

/// `fields` is empty, or starts with the tab before the next one.
std::string_view take_field(std::string_view& fields) {
  if (fields.empty()) return {};
  const std::string_view field = fields.substr(1, fields.find('\t', 1) - 1);
  fields.remove_prefix(field.size() + 1);
  return field;
}

std::optional<std::int64_t> take_number(std::string_view& fields) {
  const std::string_view field = take_field(fields);
  return !field.empty() && is_digit(field[0]) ? parse_decimal(field) : std::nullopt;
}

}  // namespace

void Reader::feed(std::string_view bytes) {
  const std::string_view rest = pending_.view_from(position_);
  move_bytes(pending_.data(), rest.data(), rest.size());
  pending_.truncate(rest.size());
  position_ = 0;
  pending_.append(bytes);
}

std::nullopt_t Reader::fail(std::string_view problem) {
  error_ = concatenate({Decimal(line_number_), ": ", problem});
  return std::nullopt;
}

std::optional<Record> Reader::next() {
  while (error_.empty()) {
    const std::string_view rest = pending_.view_from(position_);
    std::string_view line = rest.substr(0, rest.find('\n'));
    if (line.size() == rest.size() && line.size() <= longest_line) break;
    ++line_number_;
    if (line.size() > longest_line) return fail(pid_ ? "the line is too long" : not_a_profile);
    position_ += line.size() + 1;
    line = line.substr(0, line.find_last_not_of(" \r") + 1);
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    if (line.empty() || read_header(line)) continue;
    if (auto record = read_line(line)) return record;
  }
  return std::nullopt;
}

void Reader::finish() {
  const std::string_view rest = pending_.view_from(position_);
  if (rest.empty() || !error_.empty()) return;
  was_cut_ = true;
  ++line_number_;
  if (!pid_ && !magic.starts_with(rest.substr(0, magic.size()))) fail(not_a_profile);
  if (rest.find('\r') < rest.size() - 1) fail("lines must end in a newline, not a carriage return");
}

/// A header may follow, on the same line, a record that another process left half written.
bool Reader::read_header(std::string_view line) {
  const std::size_t start = line.rfind(magic);
  if (start == std::string_view::npos) return false;
  std::string_view fields = line.substr(start + magic.size() - 1);
  const std::optional<std::int64_t> version = take_number(fields);
  const std::optional<std::int64_t> pid = take_number(fields);
  if (start != 0 && !(version && pid)) return false;
  if (version && *version != format_version) {
    fail(concatenate({"the profile has version ", Decimal(*version),
                      ", and this shell reads version ", Decimal(format_version)}));
  } else if (!version || !pid) {
    fail("a header needs a version and a process id");
  }
  was_cut_ |= start != 0;
  pid_ = pid;
  file_.clear();
  function_.clear();
  return true;
}

std::string_view Reader::take_text(std::string_view& fields, std::size_t index) {
  Buffer& text = texts_[index];
  text.clear();
  append_printable(text, take_field(fields));
  return text.view();
}

std::optional<Record> Reader::read_line(std::string_view line) {
  if (!pid_) return fail(not_a_profile);
  const std::string_view name = line.substr(0, line.find('\t'));
  std::string_view fields = line.substr(name.size());
  if (name == "in") {
    file_ = take_text(fields, 0);
    function_ = take_text(fields, 0);
    return std::nullopt;
  }
  if (!is_name(name) && !name.starts_with('#')) return fail("this line is not a record");
  const Layout* layout = std::ranges::find(layouts, name, &Layout::name);
  if (layout == std::end(layouts)) return std::nullopt;  // A comment, or from a later shell.
  Record record;
  record.kind = layout->kind;
  record.pid = *pid_;
  record.file = file_;
  record.function = function_;
  for (const auto member : layout->numbers) {
    if (member == nullptr) break;
    const std::optional<std::int64_t> number = take_number(fields);
    if (!number)
      return fail(concatenate({"a number is missing or wrong in this ", name, " record"}));
    record.*member = *number;
  }
  for (std::size_t i = 0; i < std::size(texts_) && layout->texts[i] != nullptr; ++i) {
    record.*layout->texts[i] = take_text(fields, i);
  }
  return record;
}

}  // namespace spry::profile
