#pragma once

// How reports name the parts of a model. The results are safe to print.

#include <string>

#include "ir/model.hpp"

namespace trueshape::report {

// `Conv`, or `com.microsoft::Attention`.
std::string operator_text(const ir::Model& model, ir::NodeId node);

// `Conv 'conv1'`, or for a node with no name `Conv #3 (output 'y')`.
std::string node_text(const ir::Model& model, ir::NodeId node);

// `then_branch of If 'choose'`, or `function my.domain::Block`.
std::string graph_text(const ir::Model& model, ir::GraphId graph);

}  // namespace trueshape::report
