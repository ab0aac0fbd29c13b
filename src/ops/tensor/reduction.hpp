#pragma once

#include "ops/rules.hpp"

namespace trueshape::ops {

// The rule of a reduction, whose axes are the attribute `axes`, whatever other inputs it has.
void reduce_by_attribute(Context& op);

}  // namespace trueshape::ops
