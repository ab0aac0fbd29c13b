#include "ops/tensor/scalars.hpp"

#include <cmath>

namespace trueshape::ops {
namespace {

using RealOperation = Real (RealArithmetic::*)(const Real&, const Real&) const;

bool is_real(const Context& op) { return is_floating(op.element_type(0)); }

Dim on_reals(Context& op, RealOperation operation, Dim left, Dim right) {
  return element_of(op, (real_arithmetic(op).*operation)(op.real(left), op.real(right)));
}

Dim result(Context& op, Dim integer) { return fitted(op, integer, op.element_type(0)); }

}  // namespace

Dim element_of(Context& op, const Real& real) {
  return real.kind == Real::Kind::Unknown ? Dim() : op.store().handle(real);
}

Dim fitted(Context& op, Dim integer, ElementType type) {
  if (type == ElementType::Int64 || (type == ElementType::Int32 && integer.is_formula())) return integer;
  if (!is_integer(type) || !integer.is_known()) return {};
  const sym::Interval bounds = op.facts().bounds(integer);
  const int bits = bit_width(type);
  if (is_unsigned(type)) return bounds.low >= 0 && (bits >= 64 || bounds.high >> bits == 0) ? integer : Dim();
  const std::int64_t limit = std::int64_t{1} << (bits - 1);
  return bounds.low >= -limit && bounds.high < limit ? integer : Dim();
}

Dim whole_number(Context& op, Dim element, ElementType type) {
  if (!is_floating(type)) return element;
  const Real real = op.real(element);
  if (real.kind == Real::Kind::Exact && real.denominator.is(1)) return real.numerator;
  constexpr double kLargestExact = 1 << 24;
  const bool is_whole = real.kind == Real::Kind::Number && real.number == std::floor(real.number);
  return is_whole && std::abs(real.number) <= kLargestExact ? Dim(static_cast<std::int64_t>(real.number)) : Dim();
}

Dim boolean_of(Context& op, const sym::Comparison& comparison) {
  if (!comparison.left.is_known() || !comparison.right.is_known()) return {};
  return op.facts().select(comparison, 1, 0);
}

Dim truth_of(Context& op, Dim element, ElementType type) {
  if (type == ElementType::Bool) return element;
  if (!is_floating(type)) return boolean_of(op, element != 0);
  return boolean_of(op, RealArithmetic(op.facts(), type).order(op.real(element), real_of_number(0, type)) != 0);
}

Dim cast_element(Context& op, Dim element, ElementType from, ElementType to) {
  if (to == ElementType::Bool) return truth_of(op, element, from);
  if (!is_floating(from))
    return is_floating(to) ? element_of(op, real_of_integer(element, to)) : fitted(op, element, to);
  if (is_floating(to)) return element_of(op, converted(op.real(element), to));
  // Casts to fewer than 8 bits round to nearest.
  return bit_width(to) >= 8 ? fitted(op, RealArithmetic(op.facts(), from).truncate(op.real(element)), to) : Dim();
}

RealArithmetic real_arithmetic(Context& op) { return {op.facts(), op.element_type(0)}; }

Dim sum_of(Context& op, Dim left, Dim right) {
  return is_real(op) ? on_reals(op, &RealArithmetic::add, left, right) : result(op, left + right);
}

Dim difference_of(Context& op, Dim left, Dim right) {
  return is_real(op) ? on_reals(op, &RealArithmetic::subtract, left, right) : result(op, left - right);
}

Dim product_of(Context& op, Dim left, Dim right) {
  return is_real(op) ? on_reals(op, &RealArithmetic::multiply, left, right) : result(op, left * right);
}

Dim quotient_of(Context& op, Dim dividend, Dim divisor) {
  if (is_real(op)) return on_reals(op, &RealArithmetic::divide, dividend, divisor);
  return result(op, truncated_quotient(op.facts(), dividend, divisor));
}

Dim lesser_of(Context& op, Dim left, Dim right) {
  return is_real(op) ? on_reals(op, &RealArithmetic::min, left, right) : op.facts().min(left, right);
}

Dim greater_of(Context& op, Dim left, Dim right) {
  return is_real(op) ? on_reals(op, &RealArithmetic::max, left, right) : op.facts().max(left, right);
}

}  // namespace trueshape::ops
