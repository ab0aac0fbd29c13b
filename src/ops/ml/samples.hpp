#pragma once

// The input of a classical model: a row of features for each sample, or a single row as a vector.

#include <cstddef>

#include "ops/rules.hpp"

namespace trueshape::ops {

inline Dim sample_count(Context& op, std::size_t input = 0) {
  op.require_rank(input, 1);
  return op.has_rank(input) && op.rank(input) == 1 ? 1 : op.dim(input, 0);
}

}  // namespace trueshape::ops
