#pragma once

// Questions and edits that concern whole graphs.

#include <cstdint>
#include <functional>
#include <string_view>

#include "ir/imports.hpp"

namespace trueshape::rewrite {

// Whether the node is this operator of the default domain.
bool is_standard(const ir::Model& model, ir::NodeId node, std::string_view name);
bool is_among(const ir::Model& model, ir::NodeId node, std::span<const std::string_view> names);

// Whether Editor::set_constant can give a valid constant of any type to a value of the graph.
bool takes_constants(const ir::Model& model, ir::GraphId graph);

// A list of graphs is written as it came, so nothing that it holds or reads can be edited.
bool has_graph_lists(const ir::Model& model);

// The node's name, or else that of its first output. It is safe to print.
std::string label_of(const ir::Model& model, ir::NodeId node);

// The visitor may edit the model.
void for_each_body(const ir::Model& model, ir::NodeId node, const std::function<void(ir::GraphId)>& visit);

// For a node that no graph lists any more: its outputs lose their producer, and its bodies are emptied.
void discard_node(ir::Model& model, ir::NodeId node);
void discard_graph(ir::Model& model, ir::GraphId graph);

// Puts the nodes of every graph in an order in which they can run, and returns the graphs that had another.
std::vector<ir::GraphId> sort_graphs(ir::Model& model);

}  // namespace trueshape::rewrite
