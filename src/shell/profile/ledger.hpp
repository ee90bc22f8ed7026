#pragma once

#include <cstdint>
#include <string>

#include "base/buffer.hpp"
#include "base/name_table.hpp"
#include "shell/profile/reader.hpp"
#include "shell/profile/timeline.hpp"

namespace spry::profile {

/// Tells the processes that did real work from those that a shell could have avoided.
class Ledger {
 public:
  void add(const Record& record);
  void add(const Span& span);

  /// False for a profile from a shell that did not count what it avoided.
  bool is_complete() const { return is_complete_; }

  /// The start of the report's first line, and the lines that follow that one.
  std::string share_avoided() const;
  void print_balance(Buffer& output) const;

  /// The report's last section.
  void print_advice(Buffer& output) const;

 private:
  struct Cause : Named {
    std::int64_t processes = 0;
    std::string_view advice;
  };

  void count(std::string_view cause, std::string_view advice);

  NameTable<Cause> causes_;
  std::int64_t avoided_ = 0;
  std::int64_t left_ = 0;
  std::int64_t work_ = 0;
  std::int64_t work_time_ = 0;
  std::int64_t under_other_shells_ = 0;
  bool is_complete_ = false;
};

}  // namespace spry::profile
