#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace trueshape {

// A vector of plain values whose first N need no allocation, so that a rule can build a shape for free.
template <class T, std::size_t N = 8>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  SmallVector() {}  // NOLINT(modernize-use-equals-default): "= default" would let {} zero the buffer
  SmallVector(std::size_t count, const T& value) { resize(count, value); }
  SmallVector(std::initializer_list<T> items) { append({items.begin(), items.size()}); }
  explicit SmallVector(std::span<const T> items) { append(items); }
  SmallVector(const SmallVector& other) { append(other); }
  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) {
      clear();
      append(other);
    }
    return *this;
  }
  ~SmallVector() { release(); }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](std::size_t index) { return data_[index]; }
  const T& operator[](std::size_t index) const { return data_[index]; }
  T& front() { return data_[0]; }
  const T& front() const { return data_[0]; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }

  void clear() { size_ = 0; }
  void pop_back() { --size_; }

  void push_back(T item) {
    reserve(size_ + 1);
    data_[size_++] = item;
  }

  // `items` must not be a part of this vector.
  void append(std::span<const T> items) {
    T* place = extend(items.size());
    for (const T& item : items) *place++ = item;
  }

  // Adds room for items that the caller must fill.
  T* extend(std::size_t count) {
    reserve(size_ + count);
    return data_ + std::exchange(size_, size_ + count);
  }

  void resize(std::size_t count, T value = T()) {
    reserve(count);
    for (std::size_t index = size_; index < count; ++index) data_[index] = value;
    size_ = count;
  }

  void insert_at(std::size_t index, T item) {
    push_back(item);
    std::rotate(begin() + index, end() - 1, end());
  }

  void erase_at(std::size_t index) {
    std::copy(begin() + index + 1, end(), begin() + index);
    --size_;
  }

  void reserve(std::size_t count) {
    if (count > capacity_) [[unlikely]] {
      grow(std::max(count, 2 * capacity_));
    }
  }

 private:
  [[gnu::noinline]] void grow(std::size_t capacity) {
    T* larger = std::allocator<T>().allocate(capacity);
    std::uninitialized_copy_n(data_, size_, larger);
    release();
    data_ = larger;
    capacity_ = capacity;
  }

  void release() {
    if (capacity_ > N) std::allocator<T>().deallocate(data_, capacity_);
  }

  alignas(T) std::byte buffer_[N * sizeof(T)];
  T* data_ = reinterpret_cast<T*>(buffer_);
  std::size_t size_ = 0;
  std::size_t capacity_ = N;
};

}  // namespace trueshape
