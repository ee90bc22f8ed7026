#include "shell/pattern/collation.hpp"

#include <algorithm>
#include <vector>

#include "base/arena.hpp"

namespace spry::pattern {
namespace {

/// The files of the collations from number 1 on.
std::vector<LocaleFile>& collation_files() {
  static auto* files = new std::vector<LocaleFile>;
  return *files;
}

/// Makes keys, whose order as bytes is the locale's order of their texts. A text is a row of
/// elements, mostly single characters, and each element has a weight at each level.
class KeyMaker {
 public:
  explicit KeyMaker(const LocaleFile& file) : file_(file) {}

  /// Valid until the next call.
  std::string_view key(std::string_view text) {
    elements_.clear();
    while (!text.empty()) {
      const std::uint32_t found = take_element(text);
      elements_.push_back({rules_ + (found >> 24U) * levels_, weights_ + (found & 0xFFFFFFU)});
    }
    key_.clear();
    for (std::size_t level = 0; level < levels_ && !elements_.empty(); ++level) add_level(level);
    return key_.view();
  }

 private:
  static constexpr std::uint8_t reads_backward = 2;
  static constexpr std::uint8_t counts_position = 4;

  struct Element {
    std::size_t rules;
    std::size_t weight;  // For the next level: a length, and that many bytes.
  };

  static std::size_t aligned(std::size_t size) { return (size + 3) & ~std::size_t{3}; }
  static bool is_negative(std::uint32_t word) { return word >> 31U != 0; }

  /// The result holds the number of its rules in the top byte, and the place of its weights.
  /// Where several elements start with one byte, that leads to a list of what may follow it.
  std::uint32_t take_element(std::string_view& text) const {
    const std::uint32_t first =
        file_.word(by_byte_ + std::size_t{4} * static_cast<std::uint8_t>(text[0]));
    text.remove_prefix(1);
    if (!is_negative(first)) return first;
    for (std::size_t entry = lists_ + (0 - first);;) {
      const std::uint32_t value = file_.word(entry);
      const std::size_t size = file_.byte(entry + 4);
      const std::string_view low = file_.bytes(entry + 5, size);
      const std::string_view high = is_negative(value) ? file_.bytes(entry + 5 + size, size) : low;
      const std::string_view next = text.substr(0, size);
      if (next.size() == size && low <= next && next <= high) {
        text.remove_prefix(size);
        if (!is_negative(value)) return value;
        return file_.word(by_range_ + 4 * ((0 - value) + as_number(next) - as_number(low)));
      }
      entry += 4 + aligned(1 + (is_negative(value) ? 2 * size : size));
    }
  }

  static std::size_t as_number(std::string_view bytes) {
    std::size_t number = 0;
    for (const char byte : bytes) number = number << 8U | static_cast<std::uint8_t>(byte);
    return number;
  }

  void add_level(std::size_t level) {
    const auto has = [&](const Element& element, std::uint8_t rule) {
      return (file_.byte(element.rules + level) & rule) != 0;
    };
    const bool is_positional = has(elements_[0], counts_position);
    std::uint32_t ignored = 0;
    for (std::size_t start = 0; start < elements_.size();) {
      std::size_t end = start + 1;
      if (has(elements_[start], reads_backward)) {
        while (end < elements_.size() && has(elements_[end], reads_backward)) ++end;
      }
      for (std::size_t at = end; at-- > start;) add_weight(elements_[at], is_positional, ignored);
      start = end;
    }
    key_.push_back('\0');
  }

  void add_weight(Element& element, bool is_positional, std::uint32_t& ignored) {
    const std::string_view weight = file_.bytes(element.weight + 1, file_.byte(element.weight));
    element.weight += 1 + weight.size();
    if (weight.empty()) {
      ++ignored;
      return;
    }
    if (!is_positional) return key_.append(weight);
    key_.push_back('\1');
    for (const unsigned shift : {24U, 16U, 8U, 0U})
      key_.push_back(static_cast<char>(ignored >> shift));
    key_.append(weight);
    key_.push_back('\0');
    ignored = 0;
  }

  LocaleFile file_;
  std::size_t levels_ = file_.word(file_.item(0)) & 0xFFU;
  std::size_t rules_ = file_.item(1);
  std::size_t by_byte_ = file_.item(2);
  std::size_t weights_ = file_.item(3);
  std::size_t lists_ = file_.item(4);
  std::size_t by_range_ = file_.item(5);
  std::vector<Element> elements_;
  Buffer key_;
};

}  // namespace

Collation::Collation(const LocaleFile& file) {
  if (file.word(file.item(0)) == 0) return;  // It has no levels.
  std::vector<LocaleFile>& files = collation_files();
  auto known = std::ranges::find(files, file.address(), &LocaleFile::address);
  if (known == files.end()) known = files.insert(known, file);
  number_ = static_cast<std::uint32_t>(known - files.begin()) + 1;
}

Collation Collation::numbered(std::uint32_t number) {
  Collation collation;
  collation.number_ = number;
  return collation;
}

int Collation::compare(std::string_view left, std::string_view right) const {
  if (number_ == 0) return left.compare(right);
  const LocaleFile& file = collation_files()[number_ - 1];
  return KeyMaker(file).key(left).compare(KeyMaker(file).key(right));
}

std::string_view Collation::key(std::string_view text, Arena& arena) const {
  return arena.copy(KeyMaker(collation_files()[number_ - 1]).key(text));
}

void Collation::sort(std::span<std::string_view> texts) const {
  if (number_ == 0 || texts.size() < 2) return std::sort(texts.begin(), texts.end());
  KeyMaker maker(collation_files()[number_ - 1]);
  Arena keys;
  std::vector<std::pair<std::string_view, std::string_view>> keyed;
  keyed.reserve(texts.size());
  for (const std::string_view text : texts) keyed.emplace_back(keys.copy(maker.key(text)), text);
  std::sort(keyed.begin(), keyed.end());
  for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = keyed[i].second;
}

}  // namespace spry::pattern
