#include "runtime/heap.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <utility>

namespace spry::runtime {
namespace {

constexpr std::size_t largest_request = PTRDIFF_MAX / 2;
constexpr std::size_t largest_spare_mapping = std::size_t{32} << 20;
constexpr std::size_t smallest_region = std::size_t{2} << 20;

/// Rounds up to a multiple of every page size in use.
constexpr std::size_t whole_pages(std::size_t size) {
  return (size + 0xFFFF) & ~std::size_t{0xFFFF};
}

/// Four bins for each power of two from 32 up; the last takes all that is larger.
unsigned bin_for(std::size_t size) {
  const auto power = static_cast<unsigned>(std::bit_width(size)) - 1;
  const auto quarter = static_cast<unsigned>(size >> (power - 2)) & 3U;
  return std::min((power - 5) * 4 + quarter, 63U);
}

std::nullptr_t out_of_memory() {
  errno = ENOMEM;
  return nullptr;
}

}  // namespace

void* Heap::allocate_slowly(std::size_t bytes) {
  if (bytes >= smallest_mapping) return allocate_mapped(bytes);
  const std::size_t size = block_size_for(bytes);
  if (filled_bins_ == 0 && size <= top_size()) return take_from_top(size)->memory();
  Block* block = take(size);
  return block != nullptr ? block->memory() : nullptr;
}

void Heap::free_large(Block* block) {
  if (!block->has(Block::mapped)) return merge(block);
  unmap(block->size() <= largest_spare_mapping ? std::exchange(spare_mapping_, block) : block);
}

void* Heap::reallocate(void* memory, std::size_t bytes) {
  if (memory == nullptr) return allocate(bytes);
  Block* block = block_of(memory);
  if (block->has(Block::mapped)) {
    if (bytes >= smallest_mapping) return resize_mapped(block, bytes);
  } else if (bytes < smallest_mapping) {
    const std::size_t size = block_size_for(bytes);
    if (size <= block->size() || extend(block, size)) {
      trim(block, size);
      return memory;
    }
  }
  void* moved = allocate(bytes);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, memory, std::min(bytes, usable_size(memory)));
  free(memory);
  return moved;
}

void* Heap::allocate_zeroed(std::size_t bytes) {
  if (bytes >= smallest_mapping) {
    unmap(std::exchange(spare_mapping_, nullptr));  // Only a fresh mapping is known to be zero.
    return allocate_mapped(bytes);
  }
  void* memory = allocate(bytes);
  return memory != nullptr ? std::memset(memory, 0, bytes) : nullptr;
}

void* Heap::allocate_aligned(std::size_t boundary, std::size_t bytes) {
  if (boundary <= alignment) return allocate(bytes);
  if (bytes > largest_request || boundary > largest_request) return out_of_memory();
  const std::size_t size = block_size_for(bytes);
  Block* front = take(smallest_block + boundary + size);
  if (front == nullptr) return nullptr;
  const auto earliest = reinterpret_cast<std::uintptr_t>(front->memory()) + smallest_block;
  const std::size_t skipped = smallest_block + (-earliest & (boundary - 1));
  Block* block = block_at(front->start() + skipped);
  block->header = front->size() - skipped;
  front->resize(skipped);
  merge(front);
  trim(block, size);
  return block->memory();
}

std::size_t Heap::usable_size(void* memory) {
  const Block* block = block_of(memory);
  return block->size() - (block->has(Block::mapped) ? alignment : word);
}

Heap::Block* Heap::take(std::size_t size) {
  if (Block* block = take_from_bins(size)) return block;
  if (size > top_size()) [[unlikely]] {
    merge_waiting();
    if (Block* block = take_from_bins(size)) return block;
    if (size > top_size() && !add_region(size)) return out_of_memory();
  }
  return take_from_top(size);
}

Heap::Block* Heap::take_from_bins(std::size_t size) {
  const unsigned bin = bin_for(size);
  if (filled_bins_ >> bin == 0) return nullptr;
  Block* block = bins_[bin];
  if (block == nullptr || block->size() < size) {
    const std::uint64_t larger = filled_bins_ & (~std::uint64_t{1} << bin);
    if (larger == 0) return nullptr;
    block = bins_[std::countr_zero(larger)];
  }
  remove_from_bin(block);
  trim(block, size);
  return block;
}

Heap::Block* Heap::take_from_top(std::size_t size) {
  Block* block = block_at(std::exchange(top_, top_ + size));
  block->header = size;
  return block;
}

/// Grows `block` to at least `size` where it stands, if there is room.
bool Heap::extend(Block* block, std::size_t size) {
  const std::size_t missing = size - block->size();
  if (block->end() == top_) {
    if (missing > top_size()) return false;
    top_ += missing;
    block->resize(size);
    return true;
  }
  Block* next = block_at(block->end());
  if (!next->has(Block::in_bin) || next->size() < missing) return false;
  remove_from_bin(next);
  block->resize(block->size() + next->size());
  return true;
}

/// Frees what `block` has beyond `size`, if that is enough for a block.
void Heap::trim(Block* block, std::size_t size) {
  const std::size_t excess = block->size() - size;
  if (excess < smallest_block) return;
  block->resize(size);
  Block* rest = block_at(block->end());
  rest->header = excess;
  merge(rest);
}

/// Frees `block`, joined with its free neighbours.
void Heap::merge(Block* block) {
  char* start = block->start();
  char* end = block->end();
  if (block->has(Block::previous_in_bin)) {
    start -= block_at(start - word)->header;
    remove_from_bin(block_at(start));
  }
  if (end == top_) {
    top_ = start;
    return;
  }
  if (Block* next = block_at(end); next->has(Block::in_bin)) {
    remove_from_bin(next);
    end = next->end();
  }
  add_to_bin(start, static_cast<std::size_t>(end - start));
}

void Heap::merge_waiting() {
  for (Waiting*& list : waiting_) {
    while (list != nullptr) merge(block_of(std::exchange(list, list->next)));
  }
}

void Heap::add_to_bin(char* start, std::size_t size) {
  const unsigned bin = bin_for(size);
  Block* block = block_at(start);
  *block = {size | Block::in_bin, bins_[bin], nullptr};
  if (block->next != nullptr) block->next->previous = block;
  bins_[bin] = block;
  filled_bins_ |= std::uint64_t{1} << bin;
  block_at(start + size - word)->header = size;
  block_at(start + size)->header |= Block::previous_in_bin;
}

void Heap::remove_from_bin(Block* block) {
  if (block->next != nullptr) block->next->previous = block->previous;
  if (block->previous != nullptr) {
    block->previous->next = block->next;
  } else {
    const unsigned bin = bin_for(block->size());
    bins_[bin] = block->next;
    if (block->next == nullptr) filled_bins_ &= ~(std::uint64_t{1} << bin);
  }
  block->header &= ~Block::in_bin;
  block_at(block->end())->header &= ~Block::previous_in_bin;
}

/// Moves the top to a new region, with room for a block of `size`.
bool Heap::add_region(std::size_t size) {
  const std::size_t needed = whole_pages(size + 2 * word);
  std::size_t length = std::max({needed, smallest_region, whole_pages(region_bytes_ / 4)});
  char* region = map(length);
  if (region == nullptr) region = map(length = needed);
  if (region == nullptr) return false;
  region_bytes_ += length;

  // An empty header ends the old region, so that nothing merges past it.
  if (top_size() >= smallest_block) {
    block_at(top_end_)->header = 0;
    add_to_bin(top_, top_size());
  } else {
    block_at(top_)->header = 0;
  }
  top_ = region + word;
  top_end_ = region + length - word;
  return true;
}

char* Heap::map(std::size_t size) {
  for (;;) {
    void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages != MAP_FAILED) {
      mapped_bytes_ += size;
      return static_cast<char*>(pages);
    }
    if (spare_mapping_ == nullptr) return nullptr;
    unmap(std::exchange(spare_mapping_, nullptr));
  }
}

// A mapped block starts one word into its mapping, and its size is the mapping's.

void* Heap::allocate_mapped(std::size_t bytes) {
  if (bytes > largest_request) return out_of_memory();
  if (Block* spare = std::exchange(spare_mapping_, nullptr)) {
    if (void* memory = resize_mapped(spare, bytes)) return memory;
    unmap(spare);
  }
  const std::size_t size = whole_pages(bytes + alignment);
  char* pages = map(size);
  if (pages == nullptr) return out_of_memory();
  block_at(pages + word)->header = size | Block::mapped;
  return pages + alignment;
}

void* Heap::resize_mapped(Block* block, std::size_t bytes) {
  if (bytes > largest_request) return out_of_memory();
  const std::size_t old_size = block->size();
  const std::size_t size = whole_pages(bytes + alignment);
  if (size <= old_size && size >= old_size / 2) return block->memory();
  for (;;) {
    void* pages = mremap(block->start() - word, old_size, size, MREMAP_MAYMOVE);
    if (pages != MAP_FAILED) {
      mapped_bytes_ += size - old_size;
      block = block_at(static_cast<char*>(pages) + word);
      block->resize(size);
      return block->memory();
    }
    if (spare_mapping_ == nullptr) return out_of_memory();
    unmap(std::exchange(spare_mapping_, nullptr));
  }
}

void Heap::unmap(Block* block) {
  if (block == nullptr) return;
  const int saved_errno = errno;  // free() must leave it alone.
  mapped_bytes_ -= block->size();
  munmap(block->start() - word, block->size());
  errno = saved_errno;
}

}  // namespace spry::runtime
