#pragma once

// The results of calls to a model's functions, by all that they depend on. Layers repeat, and so do their calls.

#include <map>
#include <span>
#include <string>
#include <vector>

#include "infer/analysis.hpp"

namespace trueshape::infer {

using CallCache = std::map<std::string, std::vector<Type>>;

// Equal for two calls only if they give the same outputs, and the second can teach nothing that the first did not.
std::string call_key(const ir::Function& function, const Scope& scope, std::span<const Type> inputs,
                     std::span<const ir::Attribute> attributes);

}  // namespace trueshape::infer
