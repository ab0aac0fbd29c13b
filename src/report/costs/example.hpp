#pragma once

// Input sizes such as people use. Formulas are ranked by their values there, and the page opens with them.

#include <span>
#include <vector>

#include "infer/analysis.hpp"
#include "symbolic/search.hpp"
#include "symbolic/tally.hpp"

namespace trueshape::report {

// The assumptions and the requirements that name input dims only.
std::vector<sym::Condition> conditions_on_inputs(infer::Analysis& analysis);

// They meet the conditions, if any that do are found.
sym::Values example_sizes(infer::Analysis& analysis, std::span<const sym::Condition> conditions);

// The value for ranking, in which one that is too large to tell is the largest.
inline std::int64_t weight_of(const sym::Tally& tally, std::span<const std::int64_t> sizes) {
  return sym::evaluate(tally, sizes).value_or(INT64_MAX);
}

}  // namespace trueshape::report
