#pragma once

// Turns what the engine reported into findings, one for each cause.

#include <span>
#include <vector>

#include "infer/claims.hpp"
#include "trueshape/findings.hpp"

namespace trueshape::report {

// `claims` show where the graph first departs from what its author meant.
std::vector<Finding> describe_faults(infer::Analysis& analysis, std::span<const infer::Diagnostic> diagnostics,
                                     std::span<const infer::Claim> claims);

}  // namespace trueshape::report
