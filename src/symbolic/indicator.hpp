#pragma once

// The way back from a boolean that flows as a dim to the comparison that made it.

#include "symbolic/condition.hpp"

namespace trueshape::sym {

// Holds just where the dim is not 0.
Comparison is_true(Dim boolean);

}  // namespace trueshape::sym
