#pragma once

// What `infer` prints.

#include <string>

#include "batch/tracking.hpp"
#include "infer/analysis.hpp"

namespace trueshape::report {

// The inputs, the outputs and the summary; with `every_tensor`, all that lies between them too.
// With a `tracking`, also where the batch is.
std::string shapes_text(const infer::Analysis& analysis, bool every_tensor, const batch::Tracking* tracking = nullptr);

}  // namespace trueshape::report
