#pragma once

// The elements of stored tensors, decoded on demand from any storage.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ir/model.hpp"

namespace trueshape::wire {

// Each fills `elements`, whose size is the constant's element count, in row-major order. They return false where the
// data is not to be had: an external file that is absent or may not be read, or an element that does not fit.

// For integers of any width, and booleans.
bool read_integers(const ir::Model& model, const ir::Constant& constant, std::span<std::int64_t> elements);

// For float, double, float16 and bfloat16.
bool read_reals(const ir::Model& model, const ir::Constant& constant, std::span<double> elements);

// Where each value of a sparse constant stands, in row-major order. Nothing where the indices are not to be had.
std::optional<std::vector<std::int64_t>> read_sparse_positions(const ir::Model& model, const ir::Constant& constant);

}  // namespace trueshape::wire
