#pragma once

// What is taken for granted of the input dims.

#include <string>
#include <vector>

namespace trueshape::infer {

class Engine;

// Each input dim is at least 1, unless it can be an empty cache or one of `conditions` admits 0. Throws UsageError.
void assume_of_inputs(Engine& engine, const std::vector<std::string>& conditions);

}  // namespace trueshape::infer
