#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "support/pages.hpp"

namespace trueshape {

// Memory that is given out piece by piece and freed all at once. Nothing in it is ever destroyed or moved.
// It is std::pmr::monotonic_buffer_resource without the virtual call, and can be moved.
class Arena {
 public:
  template <class T>
  std::span<T> allocate(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    T* first = static_cast<T*>(take(count * sizeof(T), alignof(T)));
    std::uninitialized_default_construct_n(first, count);
    return {first, count};
  }

  template <class T>
  T* make(const T& value) {
    static_assert(std::is_trivially_destructible_v<T>);
    return std::construct_at(static_cast<T*>(take(sizeof(T), alignof(T))), value);
  }

  template <class T>
  std::span<T> copy(std::span<const T> items) {
    const std::span<T> kept = allocate<T>(items.size());
    std::copy(items.begin(), items.end(), kept.begin());
    return kept;
  }

  std::string_view copy(std::string_view text) { return {copy(std::span<const char>(text)).data(), text.size()}; }

  // Takes back what lies after `end` in the piece that was given out last.
  void shorten_last(const void* end) { used_ = static_cast<std::size_t>(static_cast<const std::byte*>(end) - block_); }

 private:
  // The start of each block, which chains them.
  struct alignas(std::max_align_t) Block {
    Block* earlier;
  };

  struct Release {
    void operator()(Block* block) const {
      while (block != nullptr) ::operator delete(std::exchange(block, block->earlier));
    }
  };

  static constexpr std::size_t kFirstBlock = 16 << 10;
  static constexpr std::size_t kLargestBlock = 1 << 20;

  void* take(std::size_t size, std::size_t alignment) {
    std::size_t start = (used_ + alignment - 1) & ~(alignment - 1);
    if (start + size >= capacity_) [[unlikely]] {
      add_block(size);
      start = 0;
    }
    used_ = start + size;
    return block_ + start;
  }

  [[gnu::noinline]] void add_block(std::size_t size) {
    const std::size_t capacity = std::max(size, std::clamp(2 * capacity_, kFirstBlock, kLargestBlock));
    void* const memory = ::operator new(sizeof(Block) + capacity);
    if (size > kLargestBlock) prepare_to_fill(memory, size);
    newest_.reset(new (memory) Block{newest_.release()});
    block_ = reinterpret_cast<std::byte*>(newest_.get() + 1);
    capacity_ = capacity;
  }

  std::unique_ptr<Block, Release> newest_;
  std::byte* block_ = nullptr;
  std::size_t used_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace trueshape
