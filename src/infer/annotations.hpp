#pragma once

// The results of inference as the types that a model states.

#include "infer/analysis.hpp"
#include "wire/writer.hpp"

namespace trueshape::infer {

// The encoded types live as long as the analysis.
wire::Annotations annotations_of(Analysis& analysis);

// The same before anything is withheld at the hazards.
wire::Annotations full_annotations_of(Analysis& analysis);

}  // namespace trueshape::infer
