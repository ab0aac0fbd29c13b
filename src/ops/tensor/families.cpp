#include "ops/tensor/families.hpp"

#include "ops/builtin.hpp"

namespace trueshape::ops {

void add_tensor_rules(Registry& registry) {
  for (const auto family :
       {arithmetic_rules, cast_rules, concat_rules, generator_rules, indexing_rules, layout_rules, logic_rules,
        pad_rules, reduction_rules, reshape_rules, selection_rules, slice_rules, unary_rules}) {
    registry.add(kOnnx, family());
  }
}

}  // namespace trueshape::ops
