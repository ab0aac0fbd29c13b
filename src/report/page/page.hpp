#pragma once

// The report as one HTML file that needs nothing else.

#include <span>
#include <string>

#include "report/costs/costs.hpp"

namespace trueshape::report {

// `measurement` was made with `options`. The sizes that they give to dims become those with which the page opens, and
// stay fixed only where less would be known without them. `batch` is as for `batch::find_batch`.
std::string page_of(const Measurement& measurement, const Options& options, std::span<const std::string> batch);

}  // namespace trueshape::report
