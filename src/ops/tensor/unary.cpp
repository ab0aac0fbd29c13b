// Operators that work on each element of one tensor.

#include <cmath>

#include "ops/tensor/elementwise.hpp"
#include "ops/tensor/families.hpp"

namespace trueshape::ops {
namespace {

template <Dim (*kChange)(Context&, Dim)>
void mapped(Context& op) {
  same_shape(op);
  map_elements(op, [&](Dim element) { return kChange(op, element); });
}

Dim from_integer(Context& op, Dim integer) { return cast_element(op, integer, ElementType::Int64, op.element_type(0)); }

Dim negated(Context& op, Dim element) { return difference_of(op, from_integer(op, 0), element); }
Dim magnitude(Context& op, Dim element) { return greater_of(op, element, negated(op, element)); }
Dim rectified(Context& op, Dim element) { return greater_of(op, element, from_integer(op, 0)); }
Dim inverse(Context& op, Dim element) { return quotient_of(op, from_integer(op, 1), element); }
Dim complement(Context& op, Dim element) { return fitted(op, -1 - element, op.element_type(0)); }
Dim floored(Context& op, Dim element) { return from_integer(op, real_arithmetic(op).floor(op.real(element))); }
Dim ceiled(Context& op, Dim element) { return from_integer(op, real_arithmetic(op).ceil(op.real(element))); }

Dim sign(Context& op, Dim element) {
  if (is_floating(op.element_type(0))) element = real_arithmetic(op).order(op.real(element), {Real::Kind::Number, 0});
  return from_integer(op, op.facts().max(op.facts().min(element, 1), -1));
}

// Halves go to the even neighbour.
Dim rounded(Context& op, Dim element) {
  const Real real = op.real(element);
  if (real.kind == Real::Kind::Number) {
    return element_of(op, real_of_number(std::nearbyint(real.number), op.element_type(0)));
  }
  if (real.kind != Real::Kind::Exact && real.kind != Real::Kind::Rounded) return {};
  // The steps up to even numbers, which a half takes, and those up to odd numbers, which it does not.
  const Dim to_even = op.facts().floor_div(2 * real.numerator + real.denominator, 4 * real.denominator);
  const Dim to_odd = -op.facts().floor_div(real.denominator - 2 * real.numerator, 4 * real.denominator);
  return from_integer(op, to_even + to_odd);
}

Dim square_root(Context& op, Dim element) {
  const Real real = op.real(element);
  if (real.kind != Real::Kind::Number) return {};
  return element_of(op, real_of_number(std::sqrt(real.number), op.element_type(0)));
}

void negation(Context& op) {
  mapped<negated>(op);
  if (op.output(0).content != nullptr) return;
  const Summary summary = summary_of(op, 0);
  op.set_content(0, summary.is_ramp() ? ramp(op, -summary.first, -summary.step)
                                      : between(op, {-summary.extremes.greatest, -summary.extremes.least}));
}

void identity(Context& op) { op.set_type(0, op.input(0)); }

void dropout(Context& op) {
  same_shape(op);
  op.set_output_like(1, 0);
}

constexpr Rule kRules[] = {
    {"Identity", 1, "value -> value", identity},
    {"Dropout", 1, "T -> T, T?", dropout},
    {"Dropout", 10, "T -> T, bool?", dropout},
    {"Dropout", 12, "T, F?, bool? -> T, bool?", dropout},
    {"Abs", 1, "T -> T", mapped<magnitude>},
    {"Neg", 1, "T -> T", negation},
    {"Sign", 9, "T -> T", mapped<sign>},
    {"Relu", 1, "T -> T", mapped<rectified>},
    {"BitwiseNot", 18, "I -> I", mapped<complement>},
    {"Floor", 1, "F -> F", mapped<floored>},
    {"Ceil", 1, "F -> F", mapped<ceiled>},
    {"Round", 11, "F -> F", mapped<rounded>},
    {"Reciprocal", 1, "F -> F", mapped<inverse>},
    {"Sqrt", 1, "F -> F", mapped<square_root>},
    {"IsInf", 10, "F -> bool", same_shape},
    {"IsNaN", 9, "F -> bool", same_shape},
    {"Erf", 9, "T -> T", same_shape},
    {"Shrink", 9, "T -> T", same_shape},
    {"Acos", 7, "F -> F", same_shape},
    {"Acosh", 9, "F -> F", same_shape},
    {"Asin", 7, "F -> F", same_shape},
    {"Asinh", 9, "F -> F", same_shape},
    {"Atan", 7, "F -> F", same_shape},
    {"Atanh", 9, "F -> F", same_shape},
    {"Celu", 12, "F -> F", same_shape},
    {"Cos", 7, "F -> F", same_shape},
    {"Cosh", 9, "F -> F", same_shape},
    {"Elu", 1, "F -> F", same_shape},
    {"Exp", 1, "F -> F", same_shape},
    {"Expm1", 29, "F -> F", same_shape},
    {"Gelu", 20, "F -> F", same_shape},
    {"HardSigmoid", 1, "F -> F", same_shape},
    {"HardSwish", 14, "F -> F", same_shape},
    {"LeakyRelu", 1, "F -> F", same_shape},
    {"Log", 1, "F -> F", same_shape},
    {"Log1p", 29, "F -> F", same_shape},
    {"Mish", 18, "F -> F", same_shape},
    {"Selu", 1, "F -> F", same_shape},
    {"Sigmoid", 1, "F -> F", same_shape},
    {"Sin", 7, "F -> F", same_shape},
    {"Sinh", 9, "F -> F", same_shape},
    {"Softplus", 1, "F -> F", same_shape},
    {"Softsign", 1, "F -> F", same_shape},
    {"Swish", 24, "F -> F", same_shape},
    {"Tan", 7, "F -> F", same_shape},
    {"Tanh", 1, "F -> F", same_shape},
    {"ThresholdedRelu", 10, "F -> F", same_shape},
};

}  // namespace

std::span<const Rule> unary_rules() { return kRules; }

}  // namespace trueshape::ops
