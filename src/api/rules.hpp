#pragma once

// The public rules as the engine takes them.

#include "infer/registry.hpp"
#include "trueshape/rules.hpp"

namespace trueshape::api {

// It lives as long as `rules` is not changed, or a copy of it is kept.
const infer::Registry& registry_of(const Rules& rules);

void run_rule(const std::function<void(RuleContext&)>& rule, infer::Context& op);

}  // namespace trueshape::api
