#pragma once

// The facts of one scope as they are stored, and the intervals that follow from them directly.

#include "symbolic/constraint.hpp"
#include "symbolic/symbol_table.hpp"

namespace trueshape::sym {

// `pattern == replacement`, for an equation that eliminates no symbol.
struct Rewrite {
  Term pattern;
  Dim replacement;

  Dim difference;  // of the two
};

struct Disjunction {
  std::array<Constraint, Condition::kMaxAlternatives> slots;
  std::size_t count = 0;

  std::span<const Constraint> alternatives() const { return {slots.data(), count}; }
  void add(const Constraint& alternative) { slots[count++] = alternative; }
};

// Each entry is true by itself, so forgetting one, or leaving it unsimplified, only costs proofs.
struct Facts::State {
  explicit State(Algebra::Tables& owner);

  // To be called after each change, as cached results carry the epoch.
  void touch();

  bool has_only_ranges() const { return constraints.empty() && rewrites.empty() && disjunctions.empty(); }

  // Whether a fact other than a range or a disjunction may be about a symbol of the dim.
  bool constrains(Dim dim) const;

  Interval range_of(const Atom& atom) const;
  Interval range_of(const Term& term) const;
  Interval range_of(Dim dim) const {
    if (!dim.is_formula()) return dim.is_known() ? Interval{dim.value(), dim.value()} : Interval();
    return dim.poly().range.epoch == epoch ? dim.poly().range.value : find_range(dim.poly());
  }
  Interval find_range(const Poly& poly) const;

  Dim replacement_of(const Atom& symbol) const { return symbols.get(symbol.symbol).replacement; }
  SymbolFacts& facts_of(const Atom& symbol) { return symbols.edit(symbol.symbol); }

  Algebra::Tables* tables;
  std::uint32_t epoch = 0;
  SymbolTable symbols;
  SmallVector<Constraint, 4> constraints;  // inequalities and disequalities
  SmallVector<Rewrite, 2> rewrites;
  SmallVector<Disjunction, 1> disjunctions;
};

using Knowledge = Facts::State;

inline bool has_low(Interval range) { return range.low != Interval::kNoLow; }
inline bool has_high(Interval range) { return range.high != Interval::kNoHigh; }
inline bool is_point(Interval range) { return range.low == range.high && has_low(range) && has_high(range); }
inline Interval intersection(Interval left, Interval right) {
  return {std::max(left.low, right.low), std::min(left.high, right.high)};
}

Interval operator+(Interval left, Interval right);
Interval operator*(Interval left, Interval right);

// The values of `x` at which `coefficient*x + constant` is not negative.
Interval solve_linear(Wide coefficient, Wide constant);

struct SymbolBound {
  const Atom* symbol = nullptr;
  Interval range;
};

// Where `value` is not negative, if it is one symbol that is only shifted, scaled and divided by constants.
SymbolBound as_bound(Dim value);

}  // namespace trueshape::sym
