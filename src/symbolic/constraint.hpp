#pragma once

// A comparison as a statement about one formula, in a form that equivalent ones mostly share.

#include "symbolic/poly.hpp"

namespace trueshape::sym {

enum class Sign : std::uint8_t { Zero, NonZero, NonNegative };

struct Constraint {
  Dim value;
  Sign sign = Sign::Zero;

  bool is(const Constraint& other) const { return sign == other.sign && value.is(other.value); }
  bool accepts(std::int64_t number) const {
    return sign == Sign::NonNegative ? number >= 0 : (number == 0) == (sign == Sign::Zero);
  }
};

inline Constraint is_zero(Dim value) { return {value, Sign::Zero}; }
inline Constraint is_nonzero(Dim value) { return {value, Sign::NonZero}; }
inline Constraint is_nonnegative(Dim value) { return {value, Sign::NonNegative}; }

Constraint constraint_of(const Comparison& comparison);
Constraint operator!(const Constraint& constraint);

// With no common divisor in the coefficients, and the first of them positive where the sign allows.
Constraint normalized(const Constraint& constraint);

// 1 where the constraint holds, else 0.
Dim indicator(const Constraint& constraint);

// Where the indicator is 1.
inline Constraint test_of(const Atom& atom) {
  return {atom.args[0], atom.kind == AtomKind::IsZero ? Sign::Zero : Sign::NonNegative};
}

// Not negative where `first` wins against `second` in an extremum of this kind.
inline Dim lead_of(AtomKind kind, Dim first, Dim second) {
  return kind == AtomKind::Max ? first - second : second - first;
}

struct Division {
  Dim dividend;
  Dim divisor;

  // The least or the greatest that `divisor*quotient` can be, for a positive divisor.
  Dim end(bool is_least) const { return is_least ? dividend - divisor + 1 : dividend; }
};

// The ways to read a floor in a formula: as a part of another floor there, which tells more, and as it is written.
// Next to `h//4`, `h//28` is also `(h//4)//7`.
SmallVector<Division, 2> readings_of(const Atom& floor, Dim context);

// The kind and the arguments of a formula in which an extremum stands alone, with all else moved inside it:
// `n - max(a, b)` is `min(n - a, n - b)`.
struct Extremum {
  AtomKind kind;
  Dims args;
};

Extremum as_extremum(Dim dim, const Term& term);

}  // namespace trueshape::sym
