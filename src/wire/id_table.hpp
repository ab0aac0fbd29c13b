#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace trueshape::wire {

// A hash set of ids whose keys are stored elsewhere. A slot takes eight bytes, a third of what a map from views would,
// so that the table of a large graph stays in the cache.
template <class Id>
class IdTable {
 public:
  explicit IdTable(std::size_t expected) : slots_(std::bit_ceil(std::max<std::size_t>(2 * expected + 1, 8))) {}

  template <class Matches>
  Id find(std::uint32_t hash, const Matches& matches) const {
    return slots_[probe(hash, matches)].id;
  }

  template <class Matches, class Make>
  Id find_or_add(std::uint32_t hash, const Matches& matches, const Make& make) {
    Slot& slot = slots_[probe(hash, matches)];
    if (slot.id) return slot.id;
    const Id id = make();
    slot = {hash, id};
    if (4 * ++size_ > 3 * slots_.size()) grow();
    return id;
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    Id id;
  };

  // The slot that matches, or the free one where the search ends.
  template <class Matches>
  std::size_t probe(std::uint32_t hash, const Matches& matches) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t index = hash & mask;
    while (slots_[index].id && !(slots_[index].hash == hash && matches(slots_[index].id))) index = (index + 1) & mask;
    return index;
  }

  [[gnu::noinline]] void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.id) slots_[probe(slot.hash, [](Id) { return false; })] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::size_t size_ = 0;
};

}  // namespace trueshape::wire
