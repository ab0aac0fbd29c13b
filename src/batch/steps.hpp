#pragma once

// A model as one list of steps from values to values. A plain node is one step. A branch, a loop or a call is the steps
// of its body, between steps that hand values in and out.

#include <vector>

#include "ops/axes/flow.hpp"

namespace trueshape::batch {

// Where a step reads a value: an input of its node, or an output of a body.
struct Port {
  static constexpr std::size_t kImplicit = SIZE_MAX;

  ir::ValueId value;
  ir::GraphId body;
  std::size_t index = kImplicit;  // which no rewrite can point elsewhere
};

struct Step {
  ir::NodeId node;
  std::vector<Port> inputs;
  std::vector<ir::ValueId> outputs;
  ops::Flow flow;
  bool hands_over = false;  // it computes nothing, and other steps may have the same ports or outputs
  bool never_runs = false;
};

// Each value is an output before it is an input. The body of a function comes once, at its first call.
std::vector<Step> steps_of(const infer::Analysis& analysis);

}  // namespace trueshape::batch
