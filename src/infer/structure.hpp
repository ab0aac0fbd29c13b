#pragma once

// The faults that need no shapes to be seen.

#include "infer/analysis.hpp"

namespace trueshape::infer {

// Reports cycles, values that are defined twice or never, and opsets newer than the rules, in every graph, whether
// or not it runs. Leaves an order for each graph whose nodes are not sorted.
void check_structure(Analysis& analysis);

}  // namespace trueshape::infer
