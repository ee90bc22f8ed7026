#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "base/buffer.hpp"
#include "base/name_table.hpp"
#include "shell/profile/ledger.hpp"
#include "shell/profile/reader.hpp"
#include "shell/profile/timeline.hpp"

namespace spry::profile {

/// Adds a profile up into the tables of a report.
class Summary {
 public:
  struct Row : Named {
    std::int64_t busy = 0;
    std::int64_t waiting = 0;
    std::int64_t spawns = 0;
    std::int64_t forks = 0;
    std::int64_t calls = 0;    // Of in-process utilities.
    std::int64_t untimed = 0;  // Spawns whose end was not seen.
    std::string example;
  };

  void add(const Record& record);
  void add(const Span& span);

  /// Each table gets at most `most_rows`.
  void print(Buffer& output, std::int64_t elapsed, bool was_cut, std::size_t most_rows) const;

 private:
  NameTable<Row> lines_;
  NameTable<Row> functions_;
  NameTable<Row> programs_;
  NameTable<Row> fork_reasons_;
  NameTable<Row> program_reasons_;
  Ledger ledger_;
  Row total_;
  std::int64_t shells_ = 0;
  std::int64_t unfinished_shells_ = 0;
};

}  // namespace spry::profile
