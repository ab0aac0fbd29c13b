#pragma once

// Which parts of a model its outputs depend on.

#include <functional>

#include "rewrite/draft.hpp"

namespace trueshape::rewrite {

// Asked once of each node that is needed, before what it reads is marked. It may return true after it has defined
// the node's outputs in another way: the node is then dropped.
using Replacer = std::function<bool(ir::NodeId)>;

// Drops what is not needed. The graphs must be sorted. It does not refresh.
void sweep(Draft& draft, const Replacer& replace = {});

}  // namespace trueshape::rewrite
