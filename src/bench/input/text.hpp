#pragma once

#include <functional>
#include <string>

namespace spry::bench {

/// The text of a file, in UTF-8 with plain line feeds, of which only the unread part is kept.
class Text {
 public:
  /// `next_block` gives an empty block at the end.
  explicit Text(const std::function<std::string()>& next_block);

  /// False at the end of the file.
  bool read_more();

  std::string& unread() { return unread_; }

 private:
  bool append_block(std::string& bytes);
  void add(std::string_view text);

  const std::function<std::string()>& next_block_;
  std::string unread_;
  bool ended_ = false;
  bool after_return_ = false;
};

}  // namespace spry::bench
