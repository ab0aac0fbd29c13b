#include "ops/builtin.hpp"

namespace trueshape::ops {

const infer::Registry& builtin_rules() {
  static const infer::Registry rules = [] {
    infer::Registry registry;
    add_tensor_rules(registry);
    add_network_rules(registry);
    add_control_rules(registry);
    add_contrib_rules(registry);
    return registry;
  }();
  return rules;
}

}  // namespace trueshape::ops
