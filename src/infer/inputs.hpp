#pragma once

// The types of a model's inputs: what it declares, changed by the caller's options.

#include "infer/analysis.hpp"
#include "trueshape/options.hpp"

namespace trueshape::infer {

// Whether the caller may give the value, so that its initializer, if it has one, is only a default.
bool is_free_input(const ir::Model& model, ir::ValueId value, const Options& options);

// Fills `input_dims`, and gives each input its type. Throws UsageError.
void bind_inputs(Analysis& analysis, const Options& options);

}  // namespace trueshape::infer
