#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "support/pages.hpp"

namespace trueshape {

// The position of a T in its Store. The default id refers to nothing.
template <class T>
struct Id {
  static constexpr std::uint32_t kNone = UINT32_MAX;
  std::uint32_t index = kNone;

  explicit constexpr operator bool() const { return index != kNone; }
  constexpr auto operator<=>(const Id&) const = default;
};

// A flat array that only the ids of `Key` can index. With another `T` it is a side table.
template <class Key, class T = Key>
class Store {
 public:
  Store() = default;
  explicit Store(std::size_t count, const T& value = T()) {
    items_.reserve(count);
    if (count >= kMany) prepare_to_fill(static_cast<const void*>(items_.data()), count * sizeof(T));
    items_.assign(count, value);
  }

  Id<Key> add(T item) {
    items_.push_back(std::move(item));
    return {static_cast<std::uint32_t>(items_.size() - 1)};
  }

  // For an item that is filled in where it stands.
  Id<Key> add() {
    items_.emplace_back();
    return {static_cast<std::uint32_t>(items_.size() - 1)};
  }

  T& operator[](Id<Key> id) { return items_[id.index]; }
  const T& operator[](Id<Key> id) const { return items_[id.index]; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(items_.size()); }
  void reserve(std::size_t count) { items_.reserve(count); }
  void resize(std::size_t count) { items_.resize(count); }
  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  static constexpr std::size_t kMany = 1 << 16;

  std::vector<T> items_;
};

}  // namespace trueshape
