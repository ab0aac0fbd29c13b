#pragma once

// Names for the sizes that do not follow from the inputs' dims.

#include "infer/analysis.hpp"

namespace trueshape::infer {

// A size takes the author's name for it where the model declares one that is free, and else one from its cause.
void name_fresh_symbols(Analysis& analysis);

}  // namespace trueshape::infer
