// Arithmetic on two or more tensors that are broadcast together.

#include <algorithm>
#include <functional>

#include "ops/tensor/elementwise.hpp"
#include "ops/tensor/families.hpp"

namespace trueshape::ops {
namespace {

// For an operation on integers that never falls when an operand rises.
template <class Operation>
const Content* summarize_rising(Context& op, const Summary& left, const Summary& right, const Operation& operation) {
  if (!all_pairs_meet(op, left, right)) return nullptr;
  return between(op, {operation(left.extremes.least, right.extremes.least),
                      operation(left.extremes.greatest, right.extremes.greatest)});
}

template <Dim (sym::Facts::*kChoose)(Dim, Dim) const>
const Content* summarize_choice(Context& op, const Summary& left, const Summary& right) {
  return summarize_rising(op, left, right, [&](Dim one, Dim other) { return (op.facts().*kChoose)(one, other); });
}

bool stays_ramp(Context& op, const Summary& summary, std::size_t index) {
  return summary.is_fill() || (summary.is_ramp() && keeps_positions(op, index));
}

const Content* summarize_sum(Context& op, const Summary& left, const Summary& right) {
  if (stays_ramp(op, left, 0) && stays_ramp(op, right, 1)) {
    return ramp(op, left.first + right.first, left.step + right.step);
  }
  return summarize_rising(op, left, right, std::plus());
}

const Content* summarize_difference(Context& op, const Summary& left, const Summary& right) {
  return summarize_sum(op, left, {{-right.extremes.greatest, -right.extremes.least}, -right.first, -right.step});
}

const Content* summarize_product(Context& op, const Summary& left, const Summary& right) {
  if (!left.is_fill() && !right.is_fill()) return nullptr;
  const Dim factor = left.is_fill() ? left.first : right.first;
  const Summary& scaled = left.is_fill() ? right : left;
  if (stays_ramp(op, scaled, left.is_fill() ? 1 : 0)) {
    return ramp(op, scaled.first * factor, scaled.step * factor);
  }
  const Dim one = scaled.extremes.least * factor;
  const Dim other = scaled.extremes.greatest * factor;
  if (op.proves(factor >= 0)) return between(op, {one, other});
  return op.proves(factor <= 0) ? between(op, {other, one}) : nullptr;
}

const Content* summarize_quotient(Context& op, const Summary& left, const Summary& right) {
  if (is_floating(op.element_type(0)) || !right.is_fill() || !op.proves(right.first > 0)) return nullptr;
  return summarize_rising(op, left, right,
                          [&](Dim one, Dim other) { return truncated_quotient(op.facts(), one, other); });
}

Dim remainder_of(Context& op, Dim left, Dim right) {
  const ElementType type = op.element_type(0);
  const Dim dividend = whole_number(op, left, type);
  const Dim divisor = whole_number(op, right, type);
  if (divisor.is(0)) return {};
  const sym::Facts& facts = op.facts();
  const Dim times = op.flag("fmod") ? truncated_quotient(facts, dividend, divisor) : facts.floor_div(dividend, divisor);
  return cast_element(op, dividend - times * divisor, ElementType::Int64, type);
}

const Content* summarize_remainder(Context& op, const Summary& left, const Summary& right) {
  if (!right.is_fill() || !left.first.is(0) || !left.step.is(1) || !op.proves(right.first > 0)) return nullptr;
  return between(op, {0, op.facts().min(left.extremes.greatest, right.first - 1)});
}

template <Combine kCombine, Summarize kSummarize>
void division(Context& op) {
  elementwise<kCombine, kSummarize>(op);
  if (!is_integer(op.element_type(1))) return;
  const Dim divisor = sole_element(op, 1);
  if (!divisor.is_known() || op.proves(divisor != 0)) return;
  op.require(divisor != 0 || op.count(0) == 0 || op.count(1) == 0,
             {Code::InvalidOperand, "an integer cannot be divided by 0"}, Axis::whole(1));
}

Dim power_of(Context& op, Dim base, Dim exponent) {
  const ElementType type = op.element_type(0);
  if (is_floating(type)) {
    const Dim real = cast_element(op, exponent, op.element_type(1), ElementType::Double);
    return element_of(op, real_arithmetic(op).power(op.real(base), op.real(real)));
  }
  // The runtime goes through doubles, which are exact up to here.
  constexpr int kExactBits = 53;
  const Dim times = whole_number(op, exponent, op.element_type(1));
  if (times.bits() > kExactBits) return {};
  Dim power = 1;
  for (std::int64_t done = 0; done < times.value(); ++done) power = product_of(op, power, base);
  const bool is_rounded = power.is_constant() && std::max(power.value(), ~power.value()) >> kExactBits != 0;
  return is_rounded ? Dim() : power;
}

Dim shifted(Context& op, Dim value, Dim bits) {
  constexpr int kMaxBits = 62;
  if (!bits.is_constant() || bits.bits() > kMaxBits || bits.value() >= bit_width(op.element_type(0))) return {};
  if (!op.proves(value >= 0)) return {};
  const Dim factor = std::int64_t{1} << bits.value();
  return op.text("direction") == "LEFT" ? product_of(op, value, factor) : op.facts().floor_div(value, factor);
}

void bit_shift(Context& op) {
  if (const std::string_view direction = op.text("direction"); direction != "LEFT" && direction != "RIGHT") {
    op.fail(Code::InvalidAttribute, "direction must be LEFT or RIGHT");
  }
  elementwise<shifted>(op);
}

template <class Operation>
Dim bitwise(Context& /*op*/, Dim left, Dim right) {
  return left.is_constant() && right.is_constant() ? Dim(Operation()(left.value(), right.value())) : Dim();
}

void clip(Context& op) {
  same_shape(op);
  for (const std::size_t index : {1, 2}) {
    op.require_rank(index, 0, 1);
    if (op.has_rank(index)) op.require(op.count(index) == 1, "a bound must be a single number", Axis::whole(index));
  }
  if (op.input(0).content == nullptr) return;
  const Dim low = sole_element(op, 1);
  const Dim high = sole_element(op, 2);
  const auto clipped = [&](Dim element) {
    if (op.has_input(1)) element = greater_of(op, element, low);
    return op.has_input(2) ? lesser_of(op, element, high) : element;
  };
  if (map_elements(op, clipped) || !is_index_type(op.element_type(0))) return;
  const auto [least, greatest] = summary_of(op, 0).extremes;
  op.set_content(0, between(op, {clipped(least), clipped(greatest)}));
}

constexpr Rule kRules[] = {
    {"Add", 1, "T, T -> T", broadcast_by_attribute},
    {"Add", 7, "T, T -> T", elementwise<sum_of, summarize_sum>},
    {"Sub", 1, "T, T -> T", broadcast_by_attribute},
    {"Sub", 7, "T, T -> T", elementwise<difference_of, summarize_difference>},
    {"Mul", 1, "T, T -> T", broadcast_by_attribute},
    {"Mul", 7, "T, T -> T", elementwise<product_of, summarize_product>},
    {"Div", 1, "T, T -> T", broadcast_by_attribute},
    {"Div", 7, "T, T -> T", division<quotient_of, summarize_quotient>},
    {"Pow", 1, "T, T -> T", broadcast_by_attribute},
    {"Pow", 7, "T, U -> T", elementwise<power_of>},
    {"Mod", 10, "T, T -> T", division<remainder_of, summarize_remainder>},
    {"Sum", 1, "T+ -> T", same_shapes},
    {"Sum", 8, "T+ -> T", elementwise<sum_of>},
    {"Mean", 1, "T+ -> T", same_shapes},
    {"Mean", 8, "T+ -> T", broadcast_inputs},
    {"Min", 1, "T+ -> T", same_shapes},
    {"Min", 8, "T+ -> T", elementwise<lesser_of, summarize_choice<&sym::Facts::min>>},
    {"Max", 1, "T+ -> T", same_shapes},
    {"Max", 8, "T+ -> T", elementwise<greater_of, summarize_choice<&sym::Facts::max>>},
    {"Clip", 1, "T -> T", same_shape},
    {"Clip", 11, "T, T?, T? -> T", clip},
    {"BitShift", 11, "I, I -> I", bit_shift},
    {"BitwiseAnd", 18, "I, I -> I", elementwise<bitwise<std::bit_and<>>>},
    {"BitwiseOr", 18, "I, I -> I", elementwise<bitwise<std::bit_or<>>>},
    {"BitwiseXor", 18, "I, I -> I", elementwise<bitwise<std::bit_xor<>>>},
    {"PRelu", 1, "T, T -> T", same_shape},
    {"PRelu", 7, "T, T -> T", broadcast_inputs},
};

}  // namespace

std::span<const Rule> arithmetic_rules() { return kRules; }

}  // namespace trueshape::ops
