#pragma once

// Which axes of a model's inputs are the batch.

#include <span>
#include <string>
#include <vector>

#include "infer/analysis.hpp"

namespace trueshape::batch {

struct InputAxis {
  ir::ValueId input;
  std::size_t axis = 0;
};

struct BatchInputs {
  std::vector<InputAxis> axes;  // none where the model has no batch
  bool is_named = false;        // by a dim or an option; else it is only taken to be the first axis
};

// Each choice is the name of a dim, an axis, `INPUT:AXIS` or `INPUT:none`. Without the first two, the batch is the dim
// with a batch-like name, or else the first axis of the inputs that agree with the first. Throws UsageError.
BatchInputs find_batch(const infer::Analysis& analysis, std::span<const std::string> choices);

// Of the first input that has the batch. There must be one.
sym::Dim size_of(const infer::Analysis& analysis, const BatchInputs& batch);

}  // namespace trueshape::batch
