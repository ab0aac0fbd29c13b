#pragma once

// Will the model run, at which sizes, and if not, why. `options` are those with which it was analyzed.

#include <span>
#include <vector>

#include "infer/analysis.hpp"
#include "trueshape/findings.hpp"

namespace trueshape::report {

CheckResult check(infer::Analysis& analysis, const Options& options);

// What a command that annotates the model has to say: the faults of the graph, and its declarations as the policy
// judges them. Errors come first.
std::vector<Finding> findings_of(infer::Analysis& analysis, const Options& options);

bool has_errors(std::span<const Finding> findings);

}  // namespace trueshape::report
