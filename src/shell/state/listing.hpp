#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "base/buffer.hpp"
#include "sys/descriptor.hpp"

namespace spry::state {

/// The entries of a directory, in the kernel's order. One that cannot be read has none.
class Listing {
 public:
  struct Entry {
    std::string_view name;  // Followed by a NUL, and valid until the next call.
    bool may_be_directory;
    bool is_surely_directory;  // And no link to one.
  };

  Listing(int base, const char* path);

  /// 0, or the errno value that cut the listing short.
  int error() const { return error_; }

  std::optional<Entry> next();

 private:
  sys::Descriptor directory_;
  Buffer records_;
  std::size_t position_ = 0;
  int error_ = 0;
};

}  // namespace spry::state
