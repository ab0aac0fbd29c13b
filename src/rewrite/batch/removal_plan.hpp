#pragma once

// Which axis each value and each step should lose, once the batch is 1. Any axis of size 1 can go, so a plan is never
// wrong; a poor one only costs Squeeze and Unsqueeze nodes.

#include <optional>
#include <vector>

#include "batch/place.hpp"
#include "batch/steps.hpp"

namespace trueshape::rewrite {

using OptionalAxis = std::optional<std::size_t>;
using BatchAxes = Store<ir::Value, OptionalAxis>;

struct RemovalPlan {
  struct Decision {
    ops::Label label = ops::kNoLabel;  // whose axes go; none where the step needs them, or has none
    bool may_join_run = false;         // it lies on the way to an operator that needs the axis
  };

  BatchAxes axes;  // those of the batch, and those of size 1 that every reader wants gone
  std::vector<Decision> decisions;
};

RemovalPlan plan_removal(const batch::Geometry& geometry, const std::vector<batch::Step>& steps,
                         const BatchAxes& batch_axes);

}  // namespace trueshape::rewrite
