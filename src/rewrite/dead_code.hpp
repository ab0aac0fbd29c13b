#pragma once

// Which parts of a model its outputs depend on.

#include <functional>

#include "rewrite/draft.hpp"

namespace trueshape::rewrite {

// Asked once of each node that is needed, before what it reads is marked. It may return true after it has defined
// the node's outputs in another way: the node is then dropped.
using Replacer = std::function<bool(ir::NodeId)>;

// Drops what is not needed, and returns whether there was any. The graphs must be sorted. It does not refresh.
bool sweep(Draft& draft, const Replacer& replace = {});

// Empties a body that no node holds any more, and the bodies in it.
void discard_graph(ir::Model& model, ir::GraphId graph);

// Visits the bodies of a node. The visitor may edit the model.
void for_each_body(const ir::Model& model, ir::NodeId node, const std::function<void(ir::GraphId)>& visit);

}  // namespace trueshape::rewrite
