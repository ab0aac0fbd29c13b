#pragma once

// Adds a condition to what is known, in the forms that the prover and the simplifier can use.

#include "symbolic/knowledge.hpp"

namespace trueshape::sym {

// False if it is seen to contradict the rest. What is known is then of no further use.
bool learn(Knowledge& known, const Disjunction& condition);

inline bool learn(Knowledge& known, const Constraint& constraint) { return learn(known, Disjunction{{constraint}, 1}); }

}  // namespace trueshape::sym
