#pragma once

// Rewrites formulas with what is known.

#include "symbolic/knowledge.hpp"

namespace trueshape::sym {

Dim simplify_anew(const Knowledge& known, Dim dim);

// Never unknown for a known dim.
inline Dim simplify(const Knowledge& known, Dim dim) {
  if (!dim.is_formula()) return dim;
  const Stamped<Dim>& cached = dim.poly().simplified;
  return cached.epoch == known.epoch ? cached.value : simplify_anew(known, dim);
}

// Simplified and normalized.
Constraint simplify(const Knowledge& known, const Constraint& constraint);

// `prove`, for a constraint in any form.
bool follows(const Knowledge& known, const Constraint& constraint);

// `construct`, without the cases that cannot occur. The arguments keep their form.
Dim construct(const Knowledge& known, AtomKind kind, std::span<const Dim> args);

Dim present(const Knowledge& known, Dim dim);

}  // namespace trueshape::sym
