#pragma once

// What `infer` prints.

#include <string>

#include "infer/analysis.hpp"

namespace trueshape::report {

// The inputs, the outputs and the summary; with `every_tensor`, all that lies between them too.
std::string shapes_text(const infer::Analysis& analysis, bool every_tensor);

}  // namespace trueshape::report
