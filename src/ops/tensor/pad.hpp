#pragma once

#include "ops/rules.hpp"

namespace trueshape::ops {

// The rule of Pad from opset 11 on: data, amounts, and an optional value and axes.
void pad(Context& op);

}  // namespace trueshape::ops
