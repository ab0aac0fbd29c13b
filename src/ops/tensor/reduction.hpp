#pragma once

#include "ops/rules.hpp"

namespace trueshape::ops {

// The rule of a reduction, whose axes are its second input or the attribute `axes`.
void reduce(Context& op);

}  // namespace trueshape::ops
