#pragma once

// Constraints on one symbol that is only added, scaled and divided by constants. Such a formula repeats itself with
// a fixed rise, so the numbers of one period tell all about it.

#include <optional>

#include "symbolic/knowledge.hpp"

namespace trueshape::sym {

constexpr Wide kMaxPeriod = 4096;

// Nothing for another kind of formula, or a period that is too long to walk.
std::optional<Wave> wave_of(Dim dim);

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
