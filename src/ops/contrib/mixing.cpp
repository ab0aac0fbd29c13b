// Mixtures of experts, and mixtures of residual streams.

#include "ops/contrib/families.hpp"

namespace trueshape::ops {
namespace {

Dim token_count(Context& op) {
  op.require_rank(0, 1);
  return op.has_rank(0) ? product(op.shape(0).first(op.rank(0) - 1)) : Dim();
}

void mixture_of_experts(Context& op) {
  same_shape(op);
  op.require_shape(1, {token_count(op), op.dim(2, 0)}, "the router must score each expert for each token");
}

void group_router(Context& op) {
  const Dims scores = {token_count(op), op.dims<1>(1)[0]};
  for (const std::size_t output : {0, 1, 2}) op.set_output(output, scores);
}

Dim stream_width(Context& op) {
  return equal_parts(op, op.dim(0, -1), positive_attribute(op, "num_branches"),
                     "the features must divide into the branches", {0, -1});
}

// The streams are the last axis but one, or with `num_branches` a factor of the last.
void pre_mix(Context& op) {
  if (op.flag("num_branches")) return set_output_with_last(op, 0, 0, stream_width(op));
  op.require_rank(0, 2);
  Dims dims(op.shape(0));
  dims.erase_at(dims.size() - 2);
  op.set_output(0, dims);
}

void low_rank_mix(Context& op) {
  op.set_output_like(2, 0);
  set_output_with_last(op, 0, 0, stream_width(op));
  set_output_with_last(op, 1, 0, op.int_attribute("num_branches"));
}

constexpr Rule kRules[] = {
    {"EngramGate", 1, "F, F, F, F, F, F? -> F, F?", shapes_of<0, 0>},
    {"HyperConnectionLowRankMix", 1, "F, F, F, F, F, F?, F? -> F, F, F?", low_rank_mix},
    {"HyperConnectionPostMix", 1, "F, F, G, G? -> F", same_shape},
    {"HyperConnectionPreMix", 1, "F, G -> F", pre_mix},
    {"MoE", 1, "F, F, F, F?, F, F?, F?, F? -> F", mixture_of_experts},
    {"MoEGroupRouter", 1, "F, float, F? -> F?, float?, float?", group_router},
    {"MoEPacked", 1, "F, G, uint8, uint8?, uint8, G? -> F", mixture_of_experts},
    {"QMoE", 1, "F, F, T, tensor* -> F", mixture_of_experts},
};

}  // namespace

std::span<const Rule> mixing_rules() { return kRules; }

}  // namespace trueshape::ops
