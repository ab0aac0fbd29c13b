#pragma once

// What `infer --json` prints.

#include "batch/tracking.hpp"
#include "infer/analysis.hpp"
#include "report/json.hpp"

namespace trueshape::report {

// `kind`, and for a tensor `element_type` and `shape`: numbers, formulas and nulls, or null for an unknown rank.
Json type_json(const infer::Analysis& analysis, const infer::Type& type);

Json shapes_json(const infer::Analysis& analysis, const batch::Tracking& tracking);

}  // namespace trueshape::report
