#pragma once

// What operators do to single elements. An element is an integer, a boolean as 0 or 1, or the handle of a Real.

#include "ops/reals.hpp"
#include "ops/rules.hpp"

namespace trueshape::ops {

Dim element_of(Context& op, const Real& real);

// The integer if the type holds it, else an unknown, as it would wrap. A size is taken to fit 32 bits.
Dim fitted(Context& op, Dim integer, ElementType type);

// The element as an integer, if it is a whole number.
Dim whole_number(Context& op, Dim element, ElementType type);

Dim boolean_of(Context& op, const sym::Comparison& comparison);
Dim truth_of(Context& op, Dim element, ElementType type);
Dim cast_element(Context& op, Dim element, ElementType from, ElementType to);

// These work in the element type of the node's first input.

using Combine = Dim (*)(Context&, Dim, Dim);

RealArithmetic real_arithmetic(Context& op);
Dim sum_of(Context& op, Dim left, Dim right);
Dim difference_of(Context& op, Dim left, Dim right);
Dim product_of(Context& op, Dim left, Dim right);
Dim quotient_of(Context& op, Dim dividend, Dim divisor);
Dim lesser_of(Context& op, Dim left, Dim right);
Dim greater_of(Context& op, Dim left, Dim right);

}  // namespace trueshape::ops
