#include "shell/state/associative_array.hpp"

namespace spry::state {

AssociativeArray::AssociativeArray(const AssociativeArray& other)
    : entries_(other.entries_),
      buckets_(other.buckets_),
      size_(other.size_),
      vacant_(other.vacant_),
      first_buckets_(other.first_buckets_) {}

void AssociativeArray::set(std::string_view key, Element&& element) {
  const std::uint32_t hash = hash_key(key);
  if (const Link link = locate(key, hash); link != none) {
    entry(link).value = std::move(element);
    return;
  }
  if (is_full()) grow();
  insert({Element(key), std::move(element), hash, none}, 0);
}

void AssociativeArray::put_back(std::string_view key, Element&& element, std::uint32_t rank) {
  insert({Element(key), std::move(element), hash_key(key), none}, rank);
}

void AssociativeArray::insert(Entry&& fresh, std::uint32_t rank) {
  if (buckets_.empty()) buckets_.resize(first_buckets_);
  Link link = vacant_;
  if (link != none) {
    vacant_ = entry(link).next;
    entry(link) = std::move(fresh);
  } else {
    entries_.push_back(std::move(fresh));
    link = static_cast<Link>(entries_.size());
  }
  Link* place = &buckets_[bucket_of(entry(link).hash)];
  for (; rank > 0; --rank) place = &entry(*place).next;
  entry(link).next = std::exchange(*place, link);
  ++size_;
}

void AssociativeArray::grow() {
  const std::vector<Link> old = std::exchange(buckets_, std::vector<Link>(buckets_.size() * 4));
  for (Link link : old) {
    while (link != none) {
      Entry& each = entry(link);
      link = std::exchange(each.next, std::exchange(buckets_[bucket_of(each.hash)], link));
    }
  }
}

std::uint32_t AssociativeArray::rank_of(std::string_view key) const {
  const std::uint32_t hash = hash_key(key);
  const Link wanted = locate(key, hash);
  std::uint32_t rank = 0;
  for (Link link = buckets_[bucket_of(hash)]; link != wanted; link = entry(link).next) ++rank;
  return rank;
}

void AssociativeArray::erase(std::string_view key) {
  const std::uint32_t hash = hash_key(key);
  const Link link = locate(key, hash);
  if (link == none) return;
  Link* place = &buckets_[bucket_of(hash)];
  while (*place != link) place = &entry(*place).next;
  *place = entry(link).next;
  entry(link) = {{}, {}, 0, std::exchange(vacant_, link)};
  --size_;
}

/// The number of buckets stays, as in bash.
void AssociativeArray::clear() {
  first_buckets_ = buckets();
  entries_ = std::vector<Entry>();
  buckets_.clear();
  size_ = 0;
  vacant_ = none;
}

}  // namespace spry::state
