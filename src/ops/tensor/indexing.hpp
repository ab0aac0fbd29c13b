#pragma once

#include "ops/rules.hpp"

namespace trueshape::ops {

// Gives the first output the shape of the first input, with one axis replaced by the shape of the indices in the
// second. Returns false if a rank is not known.
bool set_gathered(Context& op, std::int64_t axis, bool checks_range = true);

// The rule of GatherND.
void gather_nd(Context& op);

}  // namespace trueshape::ops
