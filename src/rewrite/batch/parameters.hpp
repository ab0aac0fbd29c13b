#pragma once

// Rewrites the attributes and inputs by which a node names its axes or their sizes.

#include "rewrite/batch/size_maker.hpp"

namespace trueshape::rewrite {

// The new value of each parameter that lists sizes of the first output, which has `dims` now. The axis `gone` is left
// out. Nothing if some size cannot be made. It does not change the node.
std::optional<std::map<std::size_t, ir::ValueId>> new_sizes(SizeMaker& sizes, Builder& builder, const ops::Flow& flow,
                                                            const Sizes& dims, std::optional<std::size_t> gone);

enum class Fate : std::uint8_t { AxisGoes, AxisGrows };

// Takes the entries about the axes with `label` out of the node's lists. Where these axes go, the others are numbered
// anew. A node that is then left with nothing to do becomes an Identity.
void restate_axes(Draft& draft, Builder& builder, const batch::Step& step, ops::Label label, Fate fate);

}  // namespace trueshape::rewrite
