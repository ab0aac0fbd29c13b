#pragma once

#include "rewrite/batch/removal_plan.hpp"
#include "rewrite/draft.hpp"

namespace trueshape::rewrite {

// Takes these axes, each of size 1, out of the model's inputs and outputs, and out of every tensor between them that
// can do without. It does not refresh.
void remove_axes(Draft& draft, const BatchAxes& batch_axes);

}  // namespace trueshape::rewrite
