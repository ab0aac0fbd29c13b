#pragma once

// Which values a node reads, and an order in which the nodes of a graph can run.

#include <functional>
#include <vector>

#include "ir/model.hpp"

namespace trueshape::ir {

// Visits the node's inputs, and every value from outside that its bodies read, at any depth. May repeat a value.
void for_each_read(const Model& model, const Node& node, const std::function<void(ValueId)>& visit);

// Whether each node comes after the producers of all that it reads.
bool is_sorted(const Model& model, GraphId graph);

struct Order {
  std::vector<NodeId> nodes;  // all of them, as close to the file's order as their dependencies allow
  std::vector<NodeId> cycle;  // one cycle, each node reading from the one before; `nodes` breaks every cycle somewhere
};

Order sort_nodes(const Model& model, GraphId graph);

}  // namespace trueshape::ir
