#pragma once

// The number that a formula is. `value_of(atom)` gives that of a symbol, or nothing. If it has a member
// `recall`, that stands in for the evaluation of each atom.

#include <optional>

#include "symbolic/constraint.hpp"

namespace trueshape::sym {

using Number = std::optional<std::int64_t>;

template <class Values>
Number evaluate_with(Dim dim, const Values& value_of);

template <class Values>
Number evaluate_with(const Atom& atom, const Values& value_of) {
  if (atom.kind == AtomKind::Symbol) return value_of(atom);
  Number result = evaluate_with(atom.args[0], value_of);
  if (!result) return std::nullopt;
  if (atom.is_indicator()) return test_of(atom).accepts(*result) ? 1 : 0;
  for (const Dim arg : atom.args.subspan(1)) {
    const Number next = arg.is_constant() ? Number(arg.value()) : evaluate_with(arg, value_of);
    if (!next) return std::nullopt;
    if (atom.kind == AtomKind::FloorDiv) {
      if (*next == 0 || (*next == -1 && *result == kSmallest)) return std::nullopt;
      return *result / *next - (*result % *next != 0 && (*result < 0) != (*next < 0) ? 1 : 0);
    }
    const bool is_least =
        atom.kind == AtomKind::Min || (atom.kind == AtomKind::Broadcast && std::min(*result, *next) < 1);
    result = is_least ? std::min(*result, *next) : std::max(*result, *next);
  }
  return result;
}

template <class Values>
Number evaluate_with(Dim dim, const Values& value_of) {
  if (!dim.is_formula()) return dim.is_known() ? Number(dim.value()) : std::nullopt;
  Wide sum = constant_of(dim);
  for (const Term& term : terms_of(dim)) {
    std::int64_t product = term.coefficient;
    for (const Atom* atom : term.factors) {
      Number factor;
      if constexpr (requires { value_of.recall(*atom); }) {
        factor = value_of.recall(*atom);
      } else {
        factor = atom->kind == AtomKind::Symbol ? value_of(*atom) : evaluate_with(*atom, value_of);
      }
      if (!factor || __builtin_mul_overflow(product, *factor, &product)) return std::nullopt;
    }
    sum += product;
  }
  return fits(sum) ? Number(static_cast<std::int64_t>(sum)) : std::nullopt;
}

// For a formula in one symbol.
inline Number evaluate_at(Dim dim, std::int64_t value) {
  return evaluate_with(dim, [&](const Atom&) { return Number(value); });
}

}  // namespace trueshape::sym
