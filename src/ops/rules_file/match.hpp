#pragma once

#include "infer/context.hpp"
#include "ops/rules_file/syntax.hpp"

namespace trueshape::ops::rules_file {

// Matches a node's inputs and attributes with a definition whose names were checked, and sets its outputs.
void apply(const Definition& definition, infer::Context& op);

}  // namespace trueshape::ops::rules_file
