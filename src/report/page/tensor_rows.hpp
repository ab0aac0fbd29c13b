#pragma once

// What the page knows of each step and tensor. Texts and shapes that repeat are stored once.

#include "batch/tracking.hpp"
#include "report/costs/costs.hpp"
#include "report/json.hpp"

namespace trueshape::report {

// `steps`, `tensors`, `shapes` and `texts`, as web/main.js reads them.
Json tensor_rows(const Measurement& measurement, const batch::Tracking& tracking);

}  // namespace trueshape::report
