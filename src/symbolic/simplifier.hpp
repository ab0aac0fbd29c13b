#pragma once

// Rewrites formulas with what is known.

#include "symbolic/knowledge.hpp"

namespace trueshape::sym {

// Never unknown for a known dim.
Dim simplify(const Knowledge& known, Dim dim);

// Simplified and normalized.
Constraint simplify(const Knowledge& known, const Constraint& constraint);

// `prove`, for a constraint in any form.
bool follows(const Knowledge& known, const Constraint& constraint);

// `construct`, without the cases that cannot occur. The arguments keep their form.
Dim construct(const Knowledge& known, AtomKind kind, std::span<const Dim> args);

Dim present(const Knowledge& known, Dim dim);

}  // namespace trueshape::sym
