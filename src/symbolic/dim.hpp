#pragma once

// A size or an integer element: a constant, a formula, or unknown. Arithmetic here uses no learnt facts, so a Dim
// means the same in every scope. Whatever touches an unknown, overflows or passes the cap on terms is unknown.

#include <concepts>
#include <cstdint>

namespace trueshape::sym {

struct Poly;

class Dim {
 public:
  constexpr Dim() = default;

  // The numbers that collide with the tag, between -7e18 and -5.7e18, are unknown.
  template <std::integral T>
  constexpr Dim(T value)  // NOLINT(google-explicit-constructor): a number is a dim
      : bits_(is_tagged(static_cast<std::uint64_t>(value)) ? kTag : static_cast<std::uint64_t>(value)) {}

  explicit Dim(const Poly& poly) : bits_(kTag | (reinterpret_cast<std::uintptr_t>(&poly) >> kAlignmentBits)) {}

  static constexpr Dim unknown() { return {}; }

  constexpr bool is_constant() const { return !is_tagged(bits_); }
  constexpr bool is_known() const { return bits_ != kTag; }
  constexpr bool is_formula() const { return is_tagged(bits_) && is_known(); }

  // Whether both are the same constant or formula. An unknown is never the same as anything.
  constexpr bool is(Dim other) const { return bits_ == other.bits_ && is_known(); }

  constexpr std::int64_t value() const { return static_cast<std::int64_t>(bits_); }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the tag keeps a dim in one word
  const Poly& poly() const { return *reinterpret_cast<const Poly*>(bits_ << kAlignmentBits); }

  // For hashing within one run. It varies between runs, so no result may be ordered by it.
  constexpr std::uint64_t bits() const { return bits_; }

 private:
  static constexpr int kAlignmentBits = 4;
  static constexpr std::uint64_t kTag = std::uint64_t{0xA} << 60;
  static constexpr bool is_tagged(std::uint64_t bits) { return bits >> 60 == 0xA; }

  std::uint64_t bits_ = kTag;
};

Dim add_formulas(Dim left, Dim right);
Dim subtract_formulas(Dim left, Dim right);
Dim multiply_formulas(Dim left, Dim right);

inline Dim operator+(Dim left, Dim right) {
  if (!left.is_constant() || !right.is_constant()) return add_formulas(left, right);
  std::int64_t sum = 0;
  return __builtin_add_overflow(left.value(), right.value(), &sum) ? Dim() : Dim(sum);
}

inline Dim operator-(Dim left, Dim right) {
  if (left.is(right)) return 0;
  if (!left.is_constant() || !right.is_constant()) return subtract_formulas(left, right);
  std::int64_t difference = 0;
  return __builtin_sub_overflow(left.value(), right.value(), &difference) ? Dim() : Dim(difference);
}

inline Dim operator*(Dim left, Dim right) {
  if (!left.is_constant() || !right.is_constant()) return multiply_formulas(left, right);
  std::int64_t product = 0;
  return __builtin_mul_overflow(left.value(), right.value(), &product) ? Dim() : Dim(product);
}

inline Dim operator-(Dim dim) { return Dim(0) - dim; }

// Python's `//` and `%`. The result says nothing about sizes at which the divisor is 0: there the caller has either
// failed already or must not use it. That is what lets a formula that divides exactly cancel: `(b*s)//b` is `s`.
Dim floor_div(Dim dividend, Dim divisor);
Dim ceil_div(Dim dividend, Dim divisor);
Dim mod(Dim dividend, Dim divisor);

// Rules call the methods of the same names in Facts, which drop the arguments that can never win.
Dim min(Dim left, Dim right);
Dim max(Dim left, Dim right);

// `right` where `left` is 1, else `left`. It says nothing about sizes at which the two do not broadcast.
Dim broadcast(Dim left, Dim right);

}  // namespace trueshape::sym
