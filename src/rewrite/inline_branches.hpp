#pragma once

#include "rewrite/coverage.hpp"
#include "rewrite/draft.hpp"

namespace trueshape::rewrite {

// Replaces each If that always takes one branch by the nodes of that branch. Values keep their ids, and the graphs stay
// sorted. It does not refresh.
void inline_branches(Draft& draft, const Coverage& coverage, const infer::Analysis& analysis);

}  // namespace trueshape::rewrite
