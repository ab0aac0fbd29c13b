#pragma once

#include "ops/rules.hpp"

namespace trueshape::ops {

// The rule of Range: start, limit and a step, which is 1 if it is omitted.
void range(Context& op);

void trilu(Context& op);

}  // namespace trueshape::ops
