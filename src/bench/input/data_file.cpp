#include "bench/input/data_file.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "bench/input/text.hpp"
#include "bench/results/json.hpp"
#include "bench/support/failure.hpp"
#include "bench/support/strings.hpp"

namespace spry::bench {
namespace {

using Kind = DataFile::Kind;

constexpr std::size_t fewest_points = 3;
constexpr std::size_t longest_line = std::size_t{1} << 20;

bool is_json(Text& text) {
  do {
    const std::size_t start = text.unread().find_first_not_of(" \t\n");
    if (start != std::string::npos) return text.unread()[start] == '{';
  } while (text.unread().size() < longest_line && text.read_more());
  return false;
}

DataFile read_table(const std::string& name, Text& text, const ColumnFormat& format) {
  DataFile file{name};
  ColumnReader reader(name, format, file.notes);
  do {
    std::string_view rest = text.unread();
    if (rest.find('\0') != std::string_view::npos) {
      fail("{} is not text: it has NUL bytes; save it as plain text or CSV", name);
    }
    for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos;) {
      reader.read_line(rest.substr(0, end));
      rest.remove_prefix(end + 1);
    }
    if (rest.size() > longest_line) fail("{} has a line of over {} bytes", name, longest_line);
    text.unread().erase(0, text.unread().size() - rest.size());
  } while (text.read_more());
  reader.read_line(text.unread());
  file.sets.push_back({name, reader.finish()});
  file.unit = reader.unit();
  if (const std::size_t count = file.sets[0].values.size(); count < fewest_points) {
    fail("Dataset {} must contain at least {} data points; it has {}", name, fewest_points, count);
  }
  return file;
}

DataFile read_saved(const std::string& name, Text& text, const Measure& measure) {
  while (text.read_more()) {
  }
  Report report = from_json(text.unread(), name, measure);
  DataFile file{name, report.command == "run" ? Kind::saved_cases : Kind::saved_commands};
  const bool is_time = measure.member == &Sample::elapsed || measure.member == &Sample::user ||
                       measure.member == &Sample::system || measure.member == &Sample::stalled;
  if (report.is_timed() && is_time) file.unit = &second_unit;
  if (report.is_timed() && !report.machine.kernel.empty()) {
    file.machine = printable(report.machine.description());
  }
  for (Result& result : report.results) {
    std::vector<double> values =
        result.samples.empty() ? std::move(result.values) : result.per_operation(measure.member);
    if (values.size() >= fewest_points) {
      file.sets.push_back({printable(result.name), std::move(values)});
    } else {
      file.notes.push_back(fmt::format("{}: {} was skipped: too few points ({} of {})", name,
                                       printable(result.name), values.size(), measure.name));
    }
  }
  if (file.sets.empty()) {
    fail("{} has no result with at least {} data points of {}", name, fewest_points, measure.name);
  }
  return file;
}

void keep_matching(DataFile& file, const std::vector<std::string>& patterns) {
  if (patterns.empty() || file.kind == Kind::table) return;
  std::erase_if(file.sets, [&](const DataSet& set) {
    return std::none_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
      return pattern == set.name || fnmatch(pattern.c_str(), set.name.c_str(), 0) == 0;
    });
  });
  if (file.sets.empty()) fail("{} has no result that matches --name", file.name);
}

/// Times in different units all become seconds. A table without a unit can then not be placed.
void agree_on_unit(std::vector<DataFile>& files, std::vector<std::string>& notes) {
  const auto has_unit = [](const DataFile& file) { return file.unit != nullptr; };
  const auto first = std::find_if(files.begin(), files.end(), has_unit);
  if (first == files.end()) return;
  const Unit& unit = *first->unit;
  const bool agree = std::all_of(files.begin(), files.end(), [&](const DataFile& file) {
    return file.unit == nullptr || file.unit == &unit;
  });
  for (DataFile& file : files) {
    if (file.unit == nullptr) {
      if (!agree) fail("{} has no unit, and the other files have several", file.name);
      notes.push_back(
          fmt::format("{} has no unit, and was taken to be in {}", file.name, unit.symbol));
    } else if (file.unit != &unit && !(file.unit->is_time() && unit.is_time())) {
      fail("{} is in {}, but {} is in {}", file.name, file.unit->symbol, first->name, unit.symbol);
    } else if (!agree && file.unit != &second_unit) {
      for (double& value : file.sets[0].values) value = file.unit->in_seconds(value);
      notes.push_back(file.name + ": times were converted to seconds");
    }
  }
}

DataSet take(const DataFile& file, DataSet& set) {
  return {file.kind == Kind::table ? set.name : file.name + ": " + set.name, std::move(set.values)};
}

/// Moves the sets that share a name with one of the first file's into groups.
std::vector<DataGroup> take_shared(std::vector<DataFile>& files) {
  std::vector<DataGroup> groups;
  if (files[0].kind == Kind::table) return groups;
  for (DataSet& first : files[0].sets) {
    DataGroup group;
    for (std::size_t i = 1; i < files.size(); ++i) {
      for (DataSet& set : files[i].sets) {
        if (set.name != first.name || set.values.empty()) continue;
        if (group.empty()) group.push_back(take(files[0], first));
        group.push_back(take(files[i], set));
        break;
      }
    }
    if (!group.empty()) groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace

DataFile read_data_file(const std::string& name, const std::function<std::string()>& next_block,
                        const InputFormat& format) {
  Text text(next_block);
  return is_json(text) ? read_saved(name, text, format.measure)
                       : read_table(name, text, format.table);
}

std::vector<DataGroup> group_sets(std::vector<DataFile> files,
                                  const std::vector<std::string>& patterns,
                                  std::vector<std::string>& notes) {
  for (DataFile& file : files) {
    keep_matching(file, patterns);
    notes.insert(notes.end(), file.notes.begin(), file.notes.end());
  }
  agree_on_unit(files, notes);
  std::vector<DataGroup> groups = take_shared(files);
  const bool matched = !groups.empty();
  // The cases of one run have nothing to do with each other, unless the user picked them.
  const bool apart = files.size() == 1 && files[0].kind == Kind::saved_cases && patterns.empty();
  for (DataFile& file : files) {
    for (DataSet& set : file.sets) {
      if (set.values.empty()) continue;
      if (matched) {
        notes.push_back(take(file, set).name + " was skipped: there is nothing to compare it with");
        continue;
      }
      if (apart || groups.empty()) groups.emplace_back();
      groups.back().push_back(take(file, set));
    }
  }
  return groups;
}

}  // namespace spry::bench
