#pragma once

// What the operators of a graph refer to.

#include <cstdint>

#include "ir/model.hpp"

namespace trueshape::ir {

// The version of the default domain for the nodes of a graph; 0 where it is not imported.
std::int64_t opset_of(const Model& model, GraphId graph);

// The function that an operator stands for, if any.
const Function* function_of(const Model& model, OperatorId op);

}  // namespace trueshape::ir
