#pragma once

// The largest size of one input dim that fits in a given memory.

#include <span>

#include "report/costs/peaks.hpp"
#include "trueshape/costs.hpp"

namespace trueshape::report {

// Takes memory to grow with the size. Throws UsageError if there is no such dim, or if the answer depends on another.
Fit fit(infer::Analysis& analysis, std::span<const sym::Condition> conditions, std::span<const Peak> peaks,
        std::int64_t parameter_bytes, const Budget& budget);

}  // namespace trueshape::report
