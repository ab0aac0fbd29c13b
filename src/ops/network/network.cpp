#include "ops/builtin.hpp"
#include "ops/network/families.hpp"

namespace trueshape::ops {

void add_network_rules(Registry& registry) {
  for (const auto family :
       {attention_rules, convolution_rules, einsum_rules, loss_rules, matrix_rules, normalization_rules, pool_rules,
        quantization_rules, recurrent_rules, resize_rules, sampling_rules, signal_rules, state_rules, text_rules}) {
    registry.add(kOnnx, family());
  }
  registry.set_newest_opset(kOnnx, kNewestOnnxOpset);

  registry.add(kMl, ml_feature_rules());
  registry.add(kMl, ml_predictor_rules());
  registry.set_newest_opset(kMl, 5);

  constexpr std::string_view kPreview = "ai.onnx.preview";
  registry.add(kPreview, preview_rules());
  registry.set_newest_opset(kPreview, 1);

  constexpr std::string_view kTraining = "ai.onnx.preview.training";
  registry.add(kTraining, training_rules());
  registry.set_newest_opset(kTraining, 1);
}

}  // namespace trueshape::ops
