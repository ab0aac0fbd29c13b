#pragma once

// Division and factoring of polynomials, in which atoms are independent unknowns.

#include "symbolic/poly.hpp"

namespace trueshape::sym {

// A formula as `pattern*multiplier + rest`, where the pattern divides no term of the rest.
struct Split {
  Dim multiplier;
  Dim rest;
};

Split split(Dim dim, const Term& pattern);
inline Split split(Dim dim, const Atom& atom) { return split(dim, atom.dim.poly().terms[0]); }

// The greatest common divisor of the coefficients, without the constant. It is 0 for a constant.
inline Wide content_of(Dim dim) { return dim.is_formula() ? dim.poly().content : 0; }

// The same, with the constant.
inline Wide full_content_of(Dim dim) { return common_divisor(content_of(dim), constant_of(dim)); }

// Each coefficient and the constant divided by `divisor`, rounded down.
Dim divide_coefficients(Dim dim, Wide divisor);

// Unknown unless the division leaves nothing.
Dim exact_quotient(Dim dividend, Dim divisor);

// Each factor is a formula with no common divisor and a positive first coefficient. Some may have factors left.
struct Factors {
  std::int64_t scale = 1;
  Dims parts;
};

Factors factorize(Dim dim);

}  // namespace trueshape::sym
