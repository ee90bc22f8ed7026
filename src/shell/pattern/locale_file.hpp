#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace spry::pattern {

/// One category of a locale as glibc's localedef compiles it. The static shell's C library knows
/// no locale, so the shell reads these itself.
class LocaleFile {
 public:
  enum class Category : std::uint8_t { numeric = 1, collate = 3 };  // glibc's numbers.

  /// Looks where glibc would, given LOCPATH. Empty for C, and for a locale that is not installed.
  /// A file is mapped once, and for good.
  static std::optional<LocaleFile> find(Category category, std::string_view name,
                                        std::string_view search_path);

  explicit LocaleFile(std::string_view bytes) : bytes_(bytes) {}

  const char* address() const { return bytes_.data(); }

  /// Where an item starts.
  std::size_t item(std::size_t number) const { return word(8 + 4 * number); }

  /// Whatever lies outside the file reads as zero or as empty, so a damaged one is harmless.
  std::uint32_t word(std::size_t offset) const {
    std::uint32_t value = 0;
    if (const auto four = bytes(offset, 4); four.size() == 4) std::memcpy(&value, four.data(), 4);
    return value;
  }
  std::uint8_t byte(std::size_t offset) const {
    return offset < bytes_.size() ? static_cast<std::uint8_t>(bytes_[offset]) : 0;
  }
  std::string_view bytes(std::size_t offset, std::size_t size) const {
    return offset < bytes_.size() ? bytes_.substr(offset, size) : "";
  }
  std::string_view text(std::size_t offset) const {
    const std::string_view rest = bytes(offset, std::string_view::npos);
    return rest.substr(0, rest.find('\0'));
  }

 private:
  std::string_view bytes_;
};

}  // namespace spry::pattern
