#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "support/arena.hpp"

namespace trueshape {

// A hash set of ids or pointers whose keys are stored elsewhere. A slot is a third of what a general map would take, so
// the table of a large graph stays in the cache; and it lies in an arena, so that of a small one costs no allocation.
template <class Ref>
class InternTable {
 public:
  InternTable(Arena& arena, std::size_t expected) : arena_(arena), slots_(arena.allocate<Slot>(slots_for(expected))) {}

  std::size_t size() const { return size_; }

  template <class Matches>
  Ref find(std::uint32_t hash, const Matches& matches) const {
    return probe(hash, matches).ref;
  }

  // `make` may not use this table.
  template <class Matches, class Make>
  Ref find_or_add(std::uint32_t hash, const Matches& matches, const Make& make) {
    Slot& slot = probe(hash, matches);
    return slot.ref ? slot.ref : fill(slot, hash, make());
  }

  void add(std::uint32_t hash, Ref ref) { fill(free_slot(hash), hash, ref); }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    Ref ref = {};
  };

  // A collision costs a mispredicted branch, so a table is sparse for as long as it fits into the cache.
  static constexpr std::size_t kSmall = 2048;
  static std::size_t slots_for(std::size_t count) { return std::bit_ceil((count < kSmall ? 4 : 2) * count + 2); }

  // The slot that matches, or the free one where the search ends.
  template <class Matches>
  Slot& probe(std::uint32_t hash, const Matches& matches) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t index = hash & mask;
    while (slots_[index].ref && !(slots_[index].hash == hash && matches(slots_[index].ref))) index = (index + 1) & mask;
    return slots_[index];
  }

  Slot& free_slot(std::uint32_t hash) const {
    return probe(hash, [](Ref) { return false; });
  }

  Ref fill(Slot& slot, std::uint32_t hash, Ref ref) {
    slot = {hash, ref};
    if (2 * ++size_ > slots_.size()) grow();
    return ref;
  }

  [[gnu::noinline]] void grow() {
    for (const Slot& slot : std::exchange(slots_, arena_.allocate<Slot>(slots_for(size_)))) {
      if (slot.ref) free_slot(slot.hash) = slot;
    }
  }

  Arena& arena_;
  std::span<Slot> slots_;
  std::size_t size_ = 0;
};

// Adds a word to a hash.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 32);
}

}  // namespace trueshape
