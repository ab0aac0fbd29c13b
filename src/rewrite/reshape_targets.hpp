#pragma once

#include <optional>

#include "infer/analysis.hpp"

namespace trueshape::rewrite {

// A target of numbers, 0 (as in the input) and -1 (the rest) with which a Reshape gives `output` wherever it gave it
// before, if there is one. It is meant without `allowzero`.
std::optional<infer::Ints> constant_target(const infer::Type& input, const infer::Type& output,
                                           const sym::Facts& facts);

}  // namespace trueshape::rewrite
