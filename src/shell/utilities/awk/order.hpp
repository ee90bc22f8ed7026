#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "shell/utilities/awk/value.hpp"
#include "shell/utilities/identity/model.hpp"

namespace spry::utilities::awk {

struct Element {
  Value value;
  std::string_view key;
  Element* next = nullptr;
  std::uint32_t hash = 0;    // hash_text(key), which is also mawk's hash.
  std::uint32_t stamp = 0;   // When it last went to the front of its chain in the real program.
  bool is_numbered = false;  // The real program files it under its number.
  bool is_from_input = false;
};

/// Follows an array's history far enough to list it as the real program would. Both of them walk
/// chains of a hash table, with the latest arrival first.
///
/// mawk moves an element to the front whenever it is found. It files numbers by their value, and
/// adds chains by text when a string is first used. gawk lists integers last, in rising order, if
/// the first subscript was one.
class Order {
 public:
  explicit Order(const Release& release);

  void reset();
  void lose() { is_lost_ = true; }

  /// Whether the real program would file all elements anew before it looks this subscript up.
  bool refiles_to_find(bool is_number) const { return !is_gawk_ && !has_texts_ && !is_number; }

  /// Likewise, before it adds this key.
  bool refiles_to_add(std::string_view key) const;

  void refile(std::vector<Element*> elements);

  void note_added(Element& element, bool is_number);
  void note_removed(const Element& element);
  void note_found(Element& element, bool is_number) {
    if (is_gawk_ || (is_number && has_texts_ && element.is_numbered)) return;
    element.stamp = ++clock_;
    element.is_numbered |= is_number;
  }

  /// Refuses if the order is not known.
  void sort(std::vector<Element*>& elements) const;

 private:
  bool takes_as_number(std::string_view key) const;
  std::uint64_t rank(const Element& element) const;
  void arrange(std::vector<Element*>& elements) const;

  std::uint32_t clock_ = 0;
  std::uint32_t chains_ = 0;
  std::uint32_t numbered_ = 0;  // For gawk, how many elements are numbered.
  std::uint32_t chained_ = 0;   // How many the hash table holds.
  std::uint32_t load_ = 0;      // The average length of chain at which the table grows.
  bool is_gawk_ = false;
  bool is_load_sure_ = true;
  bool has_texts_ = false;  // For mawk.
  bool has_removed_ = false;
  bool has_large_number_ = false;
  bool is_lost_ = false;
};

}  // namespace spry::utilities::awk
