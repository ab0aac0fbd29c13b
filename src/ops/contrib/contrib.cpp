#include "ops/builtin.hpp"
#include "ops/contrib/families.hpp"

namespace trueshape::ops {

void add_contrib_rules(Registry& registry) {
  for (const auto family : {fused_attention_rules, fused_image_rules, fused_layer_rules, fused_matrix_rules,
                            generation_rules, grouped_attention_rules, rearranging_rules, mixing_rules,
                            packed_attention_rules, sequence_model_rules, token_rules}) {
    registry.add(kMicrosoft, family());
  }
  registry.set_newest_opset(kMicrosoft, 1);

  constexpr std::string_view kBlocked = "com.microsoft.nchwc";
  registry.add(kBlocked, blocked_image_rules());
  registry.set_newest_opset(kBlocked, 1);

  constexpr std::string_view kChannelsLast = "com.ms.internal.nhwc";
  registry.add(kChannelsLast, channels_last_rules());
  registry.set_newest_opset(kChannelsLast, kNewestOnnxOpset);

  registry.add(kOnnx, default_domain_rules());
}

}  // namespace trueshape::ops
