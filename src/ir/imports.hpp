#pragma once

// What the operators of a graph refer to.

#include <cstdint>

#include "ir/model.hpp"

namespace trueshape::ir {

// The version of the default domain for the nodes of a graph; 0 where it is not imported.
std::int64_t opset_of(const Model& model, GraphId graph);

// The function that each operator stands for, if any. Of two with one name, the last counts.
using Callees = Store<Operator, const Function*>;
Callees callees_of(const Model& model);

}  // namespace trueshape::ir
