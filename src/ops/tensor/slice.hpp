#pragma once

#include "ops/rules.hpp"

namespace trueshape::ops {

// The rule of Slice from opset 10 on: data, starts, ends, and optional axes and steps.
void slice(Context& op);

}  // namespace trueshape::ops
