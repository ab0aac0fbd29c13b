#pragma once

// Integer arithmetic as Python does it, in a width in which a product of two 64-bit numbers cannot overflow.

#include <algorithm>
#include <cstdint>
#include <limits>

namespace trueshape::sym {

__extension__ using Wide = __int128;

constexpr Wide kSmallest = std::numeric_limits<std::int64_t>::min();
constexpr Wide kLargest = std::numeric_limits<std::int64_t>::max();

constexpr bool fits(Wide value) { return kSmallest <= value && value <= kLargest; }
constexpr std::int64_t saturated(Wide value) {
  return static_cast<std::int64_t>(std::clamp(value, kSmallest, kLargest));
}
constexpr Wide magnitude(Wide value) { return value < 0 ? -value : value; }

// Rounded towards zero. A wide division is a slow library call, and hardly ever needed.
constexpr Wide truncated_quotient(Wide dividend, Wide divisor) {
  if (((dividend | divisor) >> 32) == 0)
    return static_cast<std::uint32_t>(dividend) / static_cast<std::uint32_t>(divisor);
  if (magnitude(dividend) > kLargest || magnitude(divisor) > kLargest) return dividend / divisor;
  return static_cast<std::int64_t>(dividend) / static_cast<std::int64_t>(divisor);
}

constexpr Wide floor_quotient(Wide dividend, Wide divisor) {
  const Wide quotient = truncated_quotient(dividend, divisor);
  return quotient * divisor != dividend && (dividend < 0) != (divisor < 0) ? quotient - 1 : quotient;
}

constexpr Wide ceil_quotient(Wide dividend, Wide divisor) { return -floor_quotient(-dividend, divisor); }
constexpr Wide floor_remainder(Wide dividend, Wide divisor) {
  return dividend - divisor * floor_quotient(dividend, divisor);
}

constexpr Wide common_divisor(Wide left, Wide right) {
  while (right != 0) {
    if (right == 1) return 1;
    const Wide rest = left - right * truncated_quotient(left, right);
    left = right;
    right = rest;
  }
  return magnitude(left);
}

}  // namespace trueshape::sym
