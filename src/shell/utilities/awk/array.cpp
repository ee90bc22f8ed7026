#include "shell/utilities/awk/array.hpp"

#include <algorithm>
#include <optional>

#include "base/text.hpp"

namespace spry::utilities::awk {
namespace {

constexpr std::size_t steps_to_find = 4;
constexpr std::size_t steps_to_sort = 20;

/// The text of a subscript.
class Key {
 public:
  explicit Key(const Value& subscript) : text_(subscript.text()) {
    if (subscript.is_number()) text_ = digits_.emplace(static_cast<std::int64_t>(subscript.number));
  }
  Key(const Key&) = delete;
  Key& operator=(const Key&) = delete;

  std::string_view text() const { return text_; }

 private:
  std::optional<Decimal> digits_;
  std::string_view text_;
};

}  // namespace

Value* Array::look_up(const Value& subscript, bool creates) {
  is_used_ = true;
  if (size_ == 0 && !creates) return nullptr;
  const bool is_number = subscript.is_number();
  if (is_row_) {
    if (is_number && subscript.number >= 1 && subscript.number <= static_cast<double>(size_)) {
      return &row_[static_cast<std::int64_t>(subscript.number) - 1];
    }
    if (is_number && !creates) return nullptr;
    leave_row();
  }
  if (order_.refiles_to_find(is_number)) order_.refile(elements());
  if (size_ >= bucket_count_) grow();
  const Key key(subscript);
  const std::uint32_t hash = hash_text(key.text());
  if (Element* found = *link_to(key.text(), hash)) {
    order_.note_found(*found, is_number);
    return &found->value;
  }
  return creates ? &add(key.text(), hash, subscript)->value : nullptr;
}

Element** Array::link_to(std::string_view key, std::uint32_t hash) {
  Element** link = &buckets_[hash & (bucket_count_ - 1)];
  std::size_t steps = steps_to_find + key.size() / 2;
  for (; *link != nullptr; link = &(*link)->next, ++steps) {
    if ((*link)->hash == hash && same_text((*link)->key, key)) break;
  }
  context_->spend(steps);
  return link;
}

Element* Array::add(std::string_view key, std::uint32_t hash, const Value& subscript) {
  if (order_.refiles_to_add(key)) order_.refile(elements());
  if (subscript.is_number()) key = context_->keep(key);
  Element*& bucket = buckets_[hash & (bucket_count_ - 1)];
  bucket = new (context_->allocate<Element>()) Element{{}, key, bucket, hash};
  bucket->is_from_input = subscript.kind >= Value::Kind::input;
  order_.note_added(*bucket, subscript.is_number());
  ++size_;
  return bucket;
}

void Array::remove(const Value& subscript) {
  if (find(subscript) == nullptr) return;
  if (size_ == 1) return clear();
  if (is_row_) leave_row();
  const Key key(subscript);
  Element** link = link_to(key.text(), hash_text(key.text()));
  order_.note_removed(**link);
  *link = (*link)->next;
  --size_;
  ++generation_;
}

void Array::clear() {
  constexpr std::size_t most_reused = 64;
  if (bucket_count_ > most_reused) bucket_count_ = 0;
  if (!is_row_) std::fill_n(buckets_, bucket_count_, nullptr);
  order_.reset();
  size_ = 0;
  is_row_ = false;
  is_used_ = true;
  ++generation_;
}

void Array::assign(std::span<const Value> pieces) {
  clear();
  if (pieces.size() > row_capacity_) {
    row_capacity_ = pieces.size() + row_capacity_;
    row_ = context_->allocate<Value>(row_capacity_);
  }
  std::ranges::copy(pieces, row_);
  size_ = pieces.size();
  is_row_ = size_ > 0;
}

void Array::leave_row() {
  is_row_ = false;
  ++generation_;
  const std::size_t count = std::exchange(size_, 0);
  for (std::size_t i = 0; i < count; ++i) at(Value::of_count(i + 1)) = row_[i];
}

void Array::grow() {
  const std::vector<Element*> all = elements();
  bucket_count_ = std::max<std::size_t>(16, 4 * bucket_count_);
  buckets_ = context_->allocate<Element*>(bucket_count_);
  std::fill_n(buckets_, bucket_count_, nullptr);
  for (Element* element : all) {
    element->next = std::exchange(buckets_[element->hash & (bucket_count_ - 1)], element);
  }
}

std::vector<Element*> Array::elements() const {
  std::vector<Element*> all;
  if (size_ == 0) return all;
  context_->spend(bucket_count_ / 4 + size_);
  all.reserve(size_);
  for (Element* element : std::span(buckets_, bucket_count_)) {
    for (; element != nullptr; element = element->next) all.push_back(element);
  }
  return all;
}

std::vector<Value> Array::keys() {
  is_used_ = true;
  if (is_row_) leave_row();
  if (size_ > 0 && order_.refiles_to_find(false)) order_.refile(elements());
  context_->spend(steps_to_sort * size_);
  std::vector<Element*> all = elements();
  order_.sort(all);
  std::vector<Value> keys;
  keys.reserve(all.size());
  for (const Element* element : all) {
    // gawk may keep the subscript itself, and with it the right to be taken for a number.
    const bool is_doubtful = context_->is_gawk() && element->is_from_input && !element->is_numbered;
    keys.push_back(
        Value::of(element->key, is_doubtful ? Value::Kind::doubtful : Value::Kind::string));
  }
  return keys;
}

}  // namespace spry::utilities::awk
