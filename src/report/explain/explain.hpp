#pragma once

// Where the shape of a tensor comes from.

#include <optional>
#include <string_view>

#include "infer/analysis.hpp"
#include "trueshape/findings.hpp"

namespace trueshape::report {

// `axis` may count from the back; without it, all are explained. Throws UsageError if there is no such tensor or axis.
Explanation explain(const infer::Analysis& analysis, std::string_view tensor, std::optional<int> axis);

}  // namespace trueshape::report
