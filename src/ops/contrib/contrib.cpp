#include "ops/builtin.hpp"
#include "ops/rules.hpp"

namespace trueshape::ops {

void add_contrib_rules(Registry& registry) { registry.set_newest_opset(kMicrosoft, 1); }

}  // namespace trueshape::ops
