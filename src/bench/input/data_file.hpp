#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/input/column_reader.hpp"
#include "bench/results/sample.hpp"

namespace spry::bench {

struct DataSet {
  std::string name;
  std::vector<double> values;
};

/// A table holds one set, named after the file. Saved results hold one for each result.
struct DataFile {
  enum class Kind { table, saved_commands, saved_cases };

  std::string name;
  Kind kind = Kind::table;
  std::vector<DataSet> sets{};
  std::vector<std::string> notes{};
  /// Where saved results were measured; empty if that is not known.
  std::string machine{};
  /// Of all its values; null if it names none.
  const Unit* unit = nullptr;
};

struct InputFormat {
  ColumnFormat table{};
  /// What to take from saved results.
  Measure measure = measures[0];
};

/// Reads a table or saved results from the blocks that `next_block` gives, up to an empty one.
/// Every value is finite. Throws Failure.
DataFile read_data_file(const std::string& name, const std::function<std::string()>& next_block,
                        const InputFormat& format);

/// Sets that are compared with the first of them.
using DataGroup = std::vector<DataSet>;

/// Decides what is compared with what. Saved results are matched by name from file to file; if no
/// name is shared, all sets make one group. Unless `patterns` is empty, only saved results that
/// match one are taken. What is left out is explained in `notes`.
std::vector<DataGroup> group_sets(std::vector<DataFile> files,
                                  const std::vector<std::string>& patterns,
                                  std::vector<std::string>& notes);

}  // namespace spry::bench
