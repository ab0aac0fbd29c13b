#pragma once

#include <algorithm>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace trueshape {

// Memory that is given out piece by piece and freed all at once. Nothing in it is ever destroyed or moved.
class Arena {
 public:
  template <class T>
  std::span<T> allocate(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    T* first = static_cast<T*>(memory_->allocate(count * sizeof(T), alignof(T)));
    std::uninitialized_default_construct_n(first, count);
    return {first, count};
  }

  template <class T>
  T* make(const T& value) {
    static_assert(std::is_trivially_destructible_v<T>);
    return std::construct_at(static_cast<T*>(memory_->allocate(sizeof(T), alignof(T))), value);
  }

  template <class T>
  std::span<T> copy(std::span<const T> items) {
    const std::span<T> kept = allocate<T>(items.size());
    std::copy(items.begin(), items.end(), kept.begin());
    return kept;
  }

  std::string_view copy(std::string_view text) { return {copy(std::span<const char>(text)).data(), text.size()}; }

 private:
  static constexpr std::size_t kFirstBlock = 8192;
  std::unique_ptr<std::pmr::monotonic_buffer_resource> memory_ =
      std::make_unique<std::pmr::monotonic_buffer_resource>(kFirstBlock, std::pmr::new_delete_resource());
};

}  // namespace trueshape
