#pragma once

// Diagnostics as a compiler prints them.

#include <string>

#include "infer/analysis.hpp"

namespace trueshape::report {

std::string diagnostics_text(const infer::Analysis& analysis);

}  // namespace trueshape::report
