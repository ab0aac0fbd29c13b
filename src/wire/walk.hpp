#pragma once

// What a walk over a model's bytes does for the memory ahead of it and behind it.

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "ir/model.hpp"

namespace trueshape::wire {

// Each field's length tells where the next one starts, so a walk would wait for the memory at every step.
class ReadAhead {
 public:
  explicit ReadAhead(std::string_view message) : message_(message) {}

  void after(std::string_view field) {
    constexpr std::size_t kDistance = 2048;
    constexpr std::size_t kCacheLine = 64;
    const std::size_t start = static_cast<std::size_t>(field.data() - message_.data()) + field.size();
    const std::size_t end = std::min(start + kDistance, message_.size());
    for (done_ = std::max(done_, start); done_ < end; done_ += kCacheLine) __builtin_prefetch(message_.data() + done_);
  }

 private:
  std::string_view message_;
  std::size_t done_ = 0;
};

// To read the header of a weight in a mapped file may bring megabytes around it into the process. This hands the
// file's pages back now and then; they return when they are read again.
class Trail {
 public:
  explicit Trail(const ir::Model& model) : mapping_(model.is_mapped ? model.bytes : std::string_view()) {}

  void passed(std::string_view field) {
    constexpr std::size_t kLeastWeight = 16 << 10;
    constexpr std::size_t kMostMappedAtOnce = 2 << 20;
    constexpr std::size_t kMostKept = 8 << 20;
    if (field.size() < kLeastWeight || mapping_.empty()) [[likely]]
      return;
    kept_ += std::min(field.size(), kMostMappedAtOnce);
    if (kept_ < kMostKept) return;
    ::madvise(const_cast<char*>(mapping_.data()), mapping_.size(), MADV_DONTNEED);
    kept_ = 0;
  }

 private:
  std::string_view mapping_;
  std::size_t kept_ = 0;
};

}  // namespace trueshape::wire
