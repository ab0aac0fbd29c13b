#pragma once

// Proofs about simplified formulas, within a fixed number of steps.

#include "symbolic/knowledge.hpp"

namespace trueshape::sym {

bool prove(const Knowledge& known, const Constraint& goal);

// Tighter than `range_of`, since it sees that terms depend on each other.
Interval tight_range(const Knowledge& known, Dim dim);

}  // namespace trueshape::sym
