#pragma once

// The elements of stored tensors, decoded on demand from any storage.

#include <cstdint>
#include <span>

#include "ir/model.hpp"

namespace trueshape::wire {

// Each fills `elements`, whose size is the constant's element count, in row-major order. They return false where the
// data is not to be had: an external file that is absent or may not be read, or an element that does not fit.

// For integers of any width, and booleans.
bool read_integers(const ir::Model& model, const ir::Constant& constant, std::span<std::int64_t> elements);

// For float, double, float16 and bfloat16.
bool read_reals(const ir::Model& model, const ir::Constant& constant, std::span<double> elements);

}  // namespace trueshape::wire
