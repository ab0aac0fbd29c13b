#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>

namespace trueshape {

// `one == other` for names, which are too short to pay for a call to memcmp. With a fixed size, that is no call.
[[gnu::always_inline]] inline bool same_text(std::string_view one, std::string_view other) {
  const std::size_t size = one.size();
  if (size != other.size()) return false;
  const auto same_at = [&](std::size_t at, std::size_t count) {
    return std::memcmp(one.data() + at, other.data() + at, count) == 0;
  };
  if (size > 16) return same_at(0, size);
  if (size >= 8) return same_at(0, 8) && same_at(size - 8, 8);
  if (size >= 4) return same_at(0, 4) && same_at(size - 4, 4);
  return size == 0 || (same_at(0, 1) && same_at(size / 2, 1) && same_at(size - 1, 1));
}

}  // namespace trueshape
