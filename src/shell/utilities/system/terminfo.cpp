#include "shell/utilities/system/terminfo.hpp"

#include <cstdint>
#include <vector>

#include "base/text.hpp"
#include "shell/utilities/text/lines.hpp"

namespace spry::utilities {
namespace {

/// The number at `index` in a table of little-endian ones. -1 if it is negative or past the end.
int table_entry(std::string_view table, std::size_t index, std::size_t size) {
  if (index >= table.size() / size) return -1;
  const std::string_view bytes = table.substr(index * size, size);
  if (static_cast<unsigned char>(bytes.back()) > INT8_MAX) return -1;
  int number = 0;
  for (std::size_t place = size; place-- > 0;) {
    number = number << 8 | static_cast<unsigned char>(bytes[place]);
  }
  return number;
}

class CapabilityMachine {
 public:
  CapabilityMachine(std::string_view program, int argument) : rest_(program), argument_(argument) {}

  std::optional<std::string> run() {
    while (!rest_.empty()) {
      if (const char byte = take(); byte != '%') {
        output_ += byte;
      } else if (!perform(take())) {
        return std::nullopt;
      }
    }
    return output_;
  }

 private:
  char take() {
    const char byte = rest_.empty() ? '\0' : rest_[0];
    rest_.remove_prefix(rest_.empty() ? 0 : 1);
    return byte;
  }

  bool perform(char code) {
    switch (code) {
      case '?':
      case ';': return true;
      case 'e': return skip_branch(false);
      case 'p': stack_.push_back(argument_); return take() == '1';
      case '{': {
        const std::optional<std::size_t> number = take_count(rest_);
        stack_.push_back(static_cast<int>(number.value_or(0)));
        return number && *number <= INT16_MAX && take() == '}';
      }
      default: return !stack_.empty() && perform_on_top(code);
    }
  }

  bool perform_on_top(char code) {
    const int top = stack_.back();
    stack_.pop_back();
    if (code == 'd') output_ += Decimal(top).view();
    if (code == 'd' || code == 't') return code == 'd' || top != 0 || skip_branch(true);
    if (stack_.empty()) return false;
    int& left = stack_.back();
    switch (code) {
      case '+': left += top; return true;
      case '-': left -= top; return true;
      case '<': left = left < top ? 1 : 0; return true;
      case '>': left = left > top ? 1 : 0; return true;
      case '=': left = left == top ? 1 : 0; return true;
      default: return false;
    }
  }

  /// Moves past the end of the condition, or past its next "else" if that comes first.
  bool skip_branch(bool stops_at_else) {
    for (int depth = 0; !rest_.empty();) {
      if (take() != '%') continue;
      const char code = take();
      if (depth == 0 && (code == ';' || (code == 'e' && stops_at_else))) return true;
      depth += code == '?' ? 1 : code == ';' ? -1 : 0;
    }
    return false;
  }

  std::string_view rest_;
  int argument_;
  std::vector<int> stack_;
  std::string output_;
};

}  // namespace

std::optional<Terminfo> Terminfo::parse(std::string_view file) {
  constexpr int short_numbers = 0432;
  constexpr int long_numbers = 01036;
  constexpr std::size_t header_size = 12;
  const int magic = table_entry(file, 0, 2);
  if (magic != short_numbers && magic != long_numbers) return std::nullopt;
  Terminfo entry;
  entry.number_size_ = magic == long_numbers ? 4 : 2;
  std::string_view names;
  std::size_t at = header_size;
  const auto take = [&](std::string_view& part, std::size_t field, std::size_t unit) {
    const int count = table_entry(file, field, 2);
    if (unit > 1) at += at % 2;
    if (count < 0 || at + static_cast<std::size_t>(count) * unit > file.size()) return false;
    part = file.substr(at, static_cast<std::size_t>(count) * unit);
    at += part.size();
    return true;
  };
  const bool is_whole = take(names, 1, 1) && take(entry.flags_, 2, 1) &&
                        take(entry.numbers_, 3, entry.number_size_) && take(entry.offsets_, 4, 2) &&
                        take(entry.texts_, 5, 1);
  return is_whole ? std::optional(entry) : std::nullopt;
}

int Terminfo::number(std::size_t index) const { return table_entry(numbers_, index, number_size_); }

std::optional<std::string_view> Terminfo::text(std::size_t index) const {
  const auto start = static_cast<std::size_t>(table_entry(offsets_, index, 2));
  const std::size_t end = texts_.find('\0', start);
  if (end == std::string_view::npos) return std::nullopt;
  return texts_.substr(start, end - start);
}

std::optional<std::string> expand_capability(std::string_view capability, int argument) {
  constexpr std::size_t longest = 256;
  if (capability.find("%p1") == std::string_view::npos || capability.size() > longest)
    return std::nullopt;
  return CapabilityMachine(capability, argument).run();
}

}  // namespace spry::utilities
