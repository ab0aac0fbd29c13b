#pragma once

// ONNX Runtime runs ONNX's inference as it loads a model, in every body, and acts on what that finds. In a few places
// more knowledge makes it refuse the model or compute something else. There, even a true shape must not be written.

#include <cstddef>
#include <vector>

#include "infer/analysis.hpp"
#include "wire/writer.hpp"

namespace trueshape::infer {

class Context;

// Whether what is found in this scope bears on the written model.
bool collects_hazards(const Analysis& analysis, const Scope& scope);

void note_hazard(Analysis& analysis, const Scope& scope, Hazard hazard);

// For a rule whose node runs, but is rejected or mishandled once the shape of this input is known and refutes
// `agreement`.
void note_rejection(Context& op, std::size_t input, const sym::Condition& agreement = {});

// For a rule whose node follows the spec only where `agreement` holds. Returns whether it is to give the spec's shape.
bool follows_spec(Context& op, const sym::Condition& agreement = {});

// For the inputs of a node that fails where it may never run.
void note_fault(Analysis& analysis, const Scope& scope, const Diagnostic& fault);

// Without those whose sizes agree, or are no numbers.
std::vector<Hazard> live_hazards(const Analysis& analysis);

// Takes every rank and number that the model did not declare out of the annotations from which a runtime could infer
// the value of a hazard. Returns the values that lost some.
std::vector<ir::ValueId> withhold_at_hazards(Analysis& analysis, wire::Annotations& annotations);

}  // namespace trueshape::infer
