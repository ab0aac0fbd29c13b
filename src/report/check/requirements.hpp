#pragma once

// What a model requires of its input dims, in the form that a person would write.

#include <optional>
#include <string>
#include <vector>

#include "infer/analysis.hpp"

namespace trueshape::report {

struct InputRequirement {
  sym::Condition condition;  // mentions input dims only
  std::string text;
  infer::Requirement source;  // the one that, with those before it, imposes this
};

// What is known of the input dims before any node has run.
sym::Facts assumed_facts(infer::Analysis& analysis);

// Each is necessary, and none is seen to follow from the others.
std::vector<InputRequirement> input_requirements(infer::Analysis& analysis);

// The position of the first of the main graph's requirements that no sizes can meet together with those before it.
std::optional<std::size_t> first_impossible_requirement(infer::Analysis& analysis);

// What the analysis takes for granted, as conditions and sentences.
std::vector<std::string> assumptions_of(const infer::Analysis& analysis);

}  // namespace trueshape::report
