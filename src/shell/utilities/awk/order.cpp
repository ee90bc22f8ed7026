#include "shell/utilities/awk/order.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "base/text.hpp"
#include "shell/utilities/awk/dialect.hpp"
#include "shell/utilities/identity/quirks.hpp"

namespace spry::utilities::awk {
namespace {

constexpr std::uint32_t first_mawk_chains = 64;
constexpr std::uint32_t mawk_load = 12;
constexpr std::uint32_t gawk_chains[] = {13, 127, 1021, 8191, 16381, 32749, 65497, 131101};
constexpr std::uint32_t gawk_load = 3;
constexpr std::uint32_t later_gawk_load = 11;
constexpr std::int32_t gawk_waste = 2048;

std::optional<std::int32_t> integer_in(std::string_view key) {
  std::int64_t number = 0;
  if (!parse_canonical(key, number) || number != static_cast<std::int32_t>(number))
    return std::nullopt;
  return static_cast<std::int32_t>(number);
}

std::uint32_t number_of(const Element& element) {
  return static_cast<std::uint32_t>(integer_in(element.key).value_or(0));
}

std::uint32_t gawk_hash(std::string_view key) {
  std::uint32_t hash = 0;
  for (const char byte : key) hash = hash * 65599 + static_cast<std::uint32_t>(+byte);
  return hash;
}

/// gawk keeps integers in blocks, unless that would waste too much. This is the worst that the
/// waste can have been, if all blocks were made before any was filled.
bool are_dense(const std::vector<Element*>& sorted) {
  std::int64_t waste = 0;
  std::uint32_t block_end = 0;
  std::uint32_t last_stamp = 0;
  bool came_in_order = true;
  std::int64_t blocks = 0;
  std::int64_t worst_in_order = 0;
  std::int64_t count = 0;
  for (const Element* element : sorted) {
    if (!element->is_numbered) continue;
    const std::uint32_t number = number_of(*element);
    if (number >= block_end) {
      auto bits = std::max(10U, static_cast<unsigned>(std::bit_width(number | 1) - 1));
      while (bits >= 10) bits = (bits + 1) / 2;
      block_end = ((number >> bits) + 1) << bits;
      waste += std::int64_t{1} << bits;
      ++blocks;
    }
    came_in_order &= element->stamp > std::exchange(last_stamp, element->stamp);
    worst_in_order = std::max(worst_in_order, waste - count++);
  }
  constexpr std::int64_t largest_block = 512;  // Each new key is charged for a block.
  return (came_in_order ? worst_in_order : waste - blocks) + largest_block <= gawk_waste;
}

}  // namespace

Order::Order(const Release& release)
    : load_(release.has(quirk::gawk_has_long_chains) ? later_gawk_load : gawk_load),
      is_gawk_(release.package == Package::gawk),
      is_load_sure_(!release.has(quirk::gawk_may_have_long_chains)) {
  if (!is_gawk_) load_ = mawk_load;
}

void Order::reset() {
  clock_ = chains_ = numbered_ = chained_ = 0;
  has_texts_ = has_removed_ = has_large_number_ = is_lost_ = false;
}

bool Order::takes_as_number(std::string_view key) const {
  return (numbered_ > 0 || chained_ == 0) && integer_in(key).has_value();
}

bool Order::refiles_to_add(std::string_view key) const {
  return is_gawk_ && chained_ > 0 && chained_ + 1 >= chains_ * load_ && !takes_as_number(key);
}

void Order::refile(std::vector<Element*> elements) {
  arrange(elements);
  for (Element* element : elements) {
    if (!is_gawk_ || !element->is_numbered) element->stamp = ++clock_;
  }
  has_texts_ = true;
  if (!is_gawk_) return;
  const auto* larger = std::ranges::upper_bound(gawk_chains, chains_);
  is_lost_ |= larger == std::end(gawk_chains) || !is_load_sure_;
  chains_ = is_lost_ ? 2 * chains_ : *larger;
}

void Order::note_added(Element& element, bool is_number) {
  element.stamp = ++clock_;
  if (!is_gawk_) {
    element.is_numbered = is_number;
    chains_ = std::max(chains_, first_mawk_chains);
    if (++chained_ <= chains_ * load_) return;
    chains_ *= 2;
    is_lost_ |= is_number && has_texts_;  // mawk then puts it in the wrong chain.
  } else if (takes_as_number(element.key)) {
    element.is_numbered = true;
    ++numbered_;
    is_lost_ |= element.key.starts_with('-');
    has_large_number_ |= number_of(element) >= gawk_waste;
  } else if (chained_++ == 0) {
    chains_ = gawk_chains[0];
  }
}

void Order::note_removed(const Element& element) {
  has_removed_ = true;
  --(is_gawk_ && element.is_numbered ? numbered_ : chained_);
}

std::uint64_t Order::rank(const Element& element) const {
  if (is_gawk_ && element.is_numbered) return (std::uint64_t{1} << 63) + number_of(element);
  const std::uint32_t hash = is_gawk_     ? gawk_hash(element.key)
                             : has_texts_ ? element.hash
                                          : number_of(element);
  return (std::uint64_t{hash % chains_} << 32) + ~element.stamp;
}

void Order::arrange(std::vector<Element*>& elements) const {
  std::vector<std::pair<std::uint64_t, Element*>> ranked;
  ranked.reserve(elements.size());
  for (Element* element : elements) ranked.emplace_back(rank(*element), element);
  std::ranges::sort(ranked, {}, [](const auto& entry) { return entry.first; });
  for (std::size_t i = 0; i < ranked.size(); ++i) elements[i] = ranked[i].second;
}

void Order::sort(std::vector<Element*>& elements) const {
  if (elements.size() < 2) return;
  arrange(elements);
  if (is_lost_ || (has_large_number_ && (has_removed_ || !are_dense(elements)))) {
    refuse("the order of an array");
  }
}

}  // namespace spry::utilities::awk
