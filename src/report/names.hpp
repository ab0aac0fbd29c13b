#pragma once

// How reports name the parts of a model. The results are safe to print.

#include <span>
#include <string>

#include "ir/model.hpp"

namespace trueshape::report {

// `Conv`, or `com.microsoft::Attention`.
std::string operator_text(const ir::Model& model, ir::NodeId node);

// `Conv 'conv1'`, or for a node with no name `Conv #3 (output 'y')`.
std::string node_text(const ir::Model& model, ir::NodeId node);

// `then_branch of If 'choose'`, or `function my.domain::Block`.
std::string graph_text(const ir::Model& model, ir::GraphId graph);

// `1 node`, `3 nodes`.
std::string count_text(std::size_t count, std::string_view noun);

// The first few, with commas between them.
std::string brief_list(std::span<const std::string> items);

}  // namespace trueshape::report
