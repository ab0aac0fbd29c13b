#pragma once

// Where a node stands, in the model and in the program that it was exported from.

#include <span>

#include "ir/model.hpp"
#include "trueshape/findings.hpp"

namespace trueshape::report {

// `calls` are the nodes whose functions and bodies led to this one, outermost first, if they are known.
Location locate(const ir::Model& model, ir::NodeId node, std::span<const ir::NodeId> calls = {});

}  // namespace trueshape::report
