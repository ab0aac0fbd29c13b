#include "ops/reals.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

namespace trueshape::ops {
namespace {

using Kind = Real::Kind;

// A size times the numerator of a constant must stay exact in float32, which bounds the constants that count.
constexpr double kLargestExactNumerator = 1 << 16;
constexpr double kLargestNearNumerator = 1 << 9;
constexpr std::int64_t kLargestDenominator = 1 << 16;
constexpr double kLargestWholeFloat = 1 << 24;

bool is_wide(ElementType type) { return type == ElementType::Float || type == ElementType::Double; }
bool is_number(const Real& real) { return real.kind == Kind::Number; }
bool is_power_of_two(Dim dim) {
  return dim.is_constant() && std::has_single_bit(static_cast<std::uint64_t>(dim.value()));
}

// Whether it equals its ratio wherever that is a whole number, and else lies between the same two whole numbers.
bool is_faithful(const Real& real) { return real.kind == Kind::Exact || real.kind == Kind::Rounded; }

Real ratio(Kind kind, Dim numerator, Dim denominator) {
  if (kind == Kind::Unknown || !numerator.is_known() || !denominator.is_known()) return {};
  if (denominator.is_constant() && denominator.value() > kLargestDenominator) return {};
  return {kind, 0, numerator, denominator};
}

// The simplest fraction that `number` is, or is the rounding of. These are the convergents of its continued fraction.
Real fraction_of(double number) {
  if (!(std::abs(number) <= kLargestWholeFloat)) return {};
  if (number == std::floor(number)) return ratio(Kind::Exact, static_cast<std::int64_t>(number), 1);
  std::array<double, 2> numerators = {0, 1};
  std::array<double, 2> denominators = {1, 0};
  for (double rest = std::abs(number);; rest = 1 / (rest - std::floor(rest))) {
    numerators = {numerators[1], std::floor(rest) * numerators[1] + numerators[0]};
    denominators = {denominators[1], std::floor(rest) * denominators[1] + denominators[0]};
    if (!(numerators[1] <= kLargestExactNumerator && denominators[1] <= kLargestDenominator)) return {};
    const Dim numerator = static_cast<std::int64_t>(std::copysign(numerators[1], number));
    const Dim denominator = static_cast<std::int64_t>(denominators[1]);
    const double error = std::abs(std::fma(std::abs(number), denominators[1], -numerators[1]));
    if (error == 0) return ratio(Kind::Exact, numerator, denominator);
    if (error <= numerators[1] * 0x1p-24 && numerators[1] <= kLargestNearNumerator) {
      return ratio(Kind::Near, numerator, denominator);
    }
  }
}

Real as_ratio(const Real& real) { return is_number(real) ? fraction_of(real.number) : real; }

// The numerators of two ratios over one denominator.
struct CommonTerms {
  Dim left;
  Dim right;
  Dim denominator;
};

CommonTerms common_terms(const Real& left, const Real& right) {
  Dim to_left = right.denominator;
  Dim to_right = left.denominator;
  if (to_left.is(to_right)) return {left.numerator, right.numerator, to_left};
  if (to_left.is_constant() && to_right.is_constant()) {
    const std::int64_t shared = std::gcd(to_left.value(), to_right.value());
    to_left = to_left.value() / shared;
    to_right = to_right.value() / shared;
  }
  return {left.numerator * to_left, right.numerator * to_right, left.denominator * to_left};
}

// Scaling by a power of two does not round.
bool only_shifts(const Real& factor) {
  return factor.kind == Kind::Exact && (is_power_of_two(factor.numerator) || is_power_of_two(-factor.numerator));
}

Real reciprocal(const sym::Facts& facts, const Real& real) {
  if (facts.proves(real.numerator > 0)) return ratio(real.kind, real.denominator, real.numerator);
  if (facts.proves(real.numerator < 0)) return ratio(real.kind, -real.denominator, -real.numerator);
  return {};
}

Real product_of(Kind kind, const Real& left, const Real& right) {
  return ratio(kind, left.numerator * right.numerator, left.denominator * right.denominator);
}

}  // namespace

Real real_of_number(double number, ElementType type) {
  if (type == ElementType::Double) return {Kind::Number, number};
  if (type == ElementType::Float) return {Kind::Number, static_cast<float>(number)};
  if (type != ElementType::Float16 && type != ElementType::BFloat16) return {};
  // Runtimes may compute these types in float32, so only a number that needs no rounding is certain.
  int exponent = 0;
  const double digits = std::ldexp(std::frexp(number, &exponent), type == ElementType::Float16 ? 11 : 8);
  return digits == std::floor(digits) && std::abs(exponent) <= 13 ? Real{Kind::Number, number} : Real();
}

Real real_of_integer(Dim integer, ElementType type) {
  if (!integer.is_constant()) return is_wide(type) ? ratio(Kind::Exact, integer, 1) : Real();
  const std::int64_t value = integer.value();
  return real_of_number(type == ElementType::Float ? static_cast<float>(value) : static_cast<double>(value), type);
}

Real converted(const Real& real, ElementType type) {
  if (is_number(real)) return real_of_number(real.number, type);
  return is_wide(type) ? real : Real();
}

Real RealArithmetic::negate(const Real& real) {
  if (is_number(real)) return {Kind::Number, -real.number};
  return ratio(real.kind == Kind::NeverBelow ? Kind::Near : real.kind, -real.numerator, real.denominator);
}

Real RealArithmetic::add(const Real& left, const Real& right) const {
  if (is_number(left) && is_number(right)) return real_of_number(left.number + right.number, type_);
  const Real one = as_ratio(left);
  const Real other = as_ratio(right);
  Kind kind = Kind::Near;
  if (one.kind == Kind::Exact && is_faithful(other)) kind = other.kind;
  if (other.kind == Kind::Exact && is_faithful(one)) kind = one.kind;
  const CommonTerms terms = common_terms(one, other);
  return ratio(kind, terms.left + terms.right, terms.denominator);
}

// An exact ratio times, or over, a constant that is the rounding of a fraction, such as 0.7.
Real RealArithmetic::scale(const Real& ratio, double factor, bool inverted) const {
  const Real fraction = fraction_of(factor);
  if (fraction.kind == Kind::Unknown) return {};
  const auto numerator = static_cast<double>(fraction.numerator.value());
  const double error = std::fma(factor, static_cast<double>(fraction.denominator.value()), -numerator) / numerator;
  const Real result = product_of(Kind::Near, ratio, inverted ? reciprocal(facts_, fraction) : fraction);
  // Less than half of the least step between floats is rounded away wherever the true product is a float.
  if (std::abs(error) < (type_ == ElementType::Float ? 0x1.fffp-26 : 0x1.fffp-55)) {
    return ops::ratio(Kind::Rounded, result.numerator, result.denominator);
  }
  const bool errs_upwards = (error > 0) != inverted && facts_.proves(result.numerator >= 0);
  return errs_upwards ? ops::ratio(Kind::NeverBelow, result.numerator, result.denominator) : result;
}

Real RealArithmetic::multiply(const Real& left, const Real& right) const {
  if (is_number(left) && is_number(right)) return real_of_number(left.number * right.number, type_);
  if (is_number(left)) return multiply(right, left);
  const Real factor = as_ratio(right);
  if (left.kind == Kind::Exact && is_number(right) && factor.kind == Kind::Near)
    return scale(left, right.number, false);
  const bool keeps_kind =
      (left.kind == Kind::Exact && factor.kind == Kind::Exact) || (left.kind == Kind::Rounded && only_shifts(factor));
  return product_of(keeps_kind ? left.kind : Kind::Near, left, factor);
}

Real RealArithmetic::divide(const Real& dividend, const Real& divisor) const {
  if (is_number(dividend) && is_number(divisor)) {
    return divisor.number != 0 ? real_of_number(dividend.number / divisor.number, type_) : Real();
  }
  const Real top = as_ratio(dividend);
  const Real bottom = as_ratio(divisor);
  if (top.kind == Kind::Exact && is_number(divisor) && bottom.kind == Kind::Near) {
    return scale(top, divisor.number, true);
  }
  Kind kind = Kind::Near;
  if (is_faithful(top) && bottom.kind == Kind::Exact) kind = only_shifts(bottom) ? top.kind : Kind::Rounded;
  return product_of(kind, top, reciprocal(facts_, bottom));
}

// Libraries round powers differently, so only results that need no rounding are followed.
Real RealArithmetic::power(const Real& base, const Real& exponent) const {
  if (!is_number(exponent)) return {};
  if (exponent.number == 1) return base;
  if (exponent.number == 2) return multiply(base, base);
  if (!is_number(base)) return {};
  const double result = std::pow(base.number, exponent.number);
  return fraction_of(result).kind == Kind::Exact ? real_of_number(result, type_) : Real();
}

Real RealArithmetic::max(const Real& left, const Real& right) const {
  if (is_number(left) && is_number(right)) {
    return std::isunordered(left.number, right.number) ? Real()
                                                       : Real{Kind::Number, std::max(left.number, right.number)};
  }
  const Real one = as_ratio(left);
  const Real other = as_ratio(right);
  Kind kind = Kind::Near;
  if (is_faithful(one) && is_faithful(other)) kind = one.kind == other.kind ? one.kind : Kind::Rounded;
  const CommonTerms terms = common_terms(one, other);
  return ratio(kind, facts_.max(terms.left, terms.right), terms.denominator);
}

bool RealArithmetic::is_never_whole(const Real& ratio) const {
  return ratio.denominator.is_constant() && facts_.proves(sym::mod(ratio.numerator, ratio.denominator) != 0);
}

Dim RealArithmetic::floor(const Real& real) const {
  if (is_number(real)) {
    return std::abs(real.number) < 0x1p62 ? Dim(static_cast<std::int64_t>(std::floor(real.number))) : Dim();
  }
  if (real.kind == Kind::Unknown || (real.kind == Kind::Near && !is_never_whole(real))) return {};
  return facts_.floor_div(real.numerator, real.denominator);
}

Dim RealArithmetic::truncate(const Real& real) const {
  if (is_number(real)) return real.number < 0 ? ceil(real) : floor(real);
  if (is_faithful(real)) return truncated_quotient(facts_, real.numerator, real.denominator);
  return facts_.proves(real.numerator >= 0) ? floor(real) : Dim();
}

Dim RealArithmetic::order(const Real& left, const Real& right) const {
  if (is_number(left) && is_number(right)) {
    if (std::isunordered(left.number, right.number)) return {};
    return static_cast<int>(left.number > right.number) - static_cast<int>(left.number < right.number);
  }
  const Real difference = subtract(left, right);
  return is_faithful(difference) ? difference.numerator : Dim();
}

Dim truncated_quotient(const sym::Facts& facts, Dim dividend, Dim divisor) {
  if (divisor.is(1)) return dividend;
  if (divisor.is(0) || !dividend.is_known() || !divisor.is_known()) return {};
  if (divisor.is(-1)) return -dividend;
  if (dividend.is_constant() && divisor.is_constant()) return dividend.value() / divisor.value();
  if (!facts.proves(divisor >= 0)) {
    return facts.proves(divisor <= 0) ? -truncated_quotient(facts, dividend, -divisor) : Dim();
  }
  const Dim down = facts.floor_div(dividend, divisor);
  if (facts.proves(dividend >= 0) || (down * divisor).is(dividend)) return down;
  const Dim up = -facts.floor_div(-dividend, divisor);
  return facts.max(down, facts.min(up, 0));
}

Dim scaled_size(Context& op, Dim size, const Real& scale) {
  constexpr ElementType kFloat = ElementType::Float;
  const RealArithmetic reals(op.facts(), kFloat);
  return reals.truncate(reals.multiply(real_of_integer(size, kFloat), converted(scale, kFloat)));
}

}  // namespace trueshape::ops
