#pragma once

// Constraints on one symbol that is only added, scaled and divided by constants. Such a formula repeats itself with
// a fixed rise, so the numbers of one period tell all about it.

#include <optional>
#include <utility>

#include "symbolic/knowledge.hpp"

namespace trueshape::sym {

constexpr Wide kMaxPeriod = 4096;

const Wave* find_wave(const Poly& poly);

// None for another kind of formula, a period that is too long to walk, or numbers that might overflow on the way.
inline const Wave* wave_of(Dim dim) {
  if (!dim.is_formula() || dim.poly().summary.has_cases) return nullptr;
  const Poly& poly = dim.poly();
  if (!std::exchange(poly.was_asked_for_wave, true)) poly.wave = find_wave(poly);
  return poly.wave;
}

// A sum as one floor, if it is one: `n - n//2` is `(n + 1)//2`, and `n//2 + (n + 1)//2` is `n`. Else unknown.
Dim as_one_floor(Dim dim);

// Every solution is in the range, and a multiple of the stride away from its low end.
struct Solutions {
  const Atom* symbol = nullptr;
  bool exist = false;
  bool is_exact = false;  // no fact about the symbol was left out
  Interval range;
  std::int64_t stride = 0;
};

enum class Extent : std::uint8_t { First, All };

// Takes what is known of the symbol into account. With `First`, only `exist` is meaningful.
std::optional<Solutions> solve_periodic(const Knowledge& known, const Constraint& constraint, Extent extent);

}  // namespace trueshape::sym
