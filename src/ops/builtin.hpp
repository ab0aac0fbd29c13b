#pragma once

#include "infer/registry.hpp"

namespace trueshape::ops {

// Every built-in rule. It is made on first use, and never changes.
const infer::Registry& builtin_rules();

// Each folder of rules adds its own.
void add_tensor_rules(infer::Registry& registry);
void add_network_rules(infer::Registry& registry);
void add_control_rules(infer::Registry& registry);
void add_contrib_rules(infer::Registry& registry);

}  // namespace trueshape::ops
