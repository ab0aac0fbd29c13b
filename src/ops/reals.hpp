#pragma once

// Arithmetic on floating elements, as exporters use it on sizes: `floor(float(height) / 7)`. Each function gives what
// the runtime computes in the element type, or an unknown. Sizes are taken to be small enough to be exact in float32.

#include "ops/rules.hpp"

namespace trueshape::ops {

Real real_of_number(double number, ElementType type);
Real real_of_integer(Dim integer, ElementType type);
Real converted(const Real& real, ElementType type);

class RealArithmetic {
 public:
  RealArithmetic(const sym::Facts& facts, ElementType type) : facts_(facts), type_(type) {}

  Real add(const Real& left, const Real& right) const;
  Real subtract(const Real& left, const Real& right) const { return add(left, negate(right)); }
  Real multiply(const Real& left, const Real& right) const;
  Real divide(const Real& dividend, const Real& divisor) const;
  Real power(const Real& base, const Real& exponent) const;
  Real min(const Real& left, const Real& right) const { return negate(max(negate(left), negate(right))); }
  Real max(const Real& left, const Real& right) const;
  static Real negate(const Real& real);

  Dim floor(const Real& real) const;
  Dim ceil(const Real& real) const { return -floor(negate(real)); }
  Dim truncate(const Real& real) const;

  // An integer that has the sign of `left - right`.
  Dim order(const Real& left, const Real& right) const;

 private:
  Real scale(const Real& ratio, double factor, bool inverted) const;
  bool is_never_whole(const Real& ratio) const;

  const sym::Facts& facts_;
  ElementType type_;
};

// C's integer division, which rounds towards zero.
Dim truncated_quotient(const sym::Facts& facts, Dim dividend, Dim divisor);

// What ONNX Runtime's Resize makes of a size: the product in float32, truncated.
Dim scaled_size(Context& op, Dim size, const Real& scale);

}  // namespace trueshape::ops
