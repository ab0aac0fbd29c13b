// Activations, normalizations and elementwise operators that are fused or quantized.

#include "ops/contrib/families.hpp"

namespace trueshape::ops {
namespace {

void require_per_feature(Context& op, std::size_t first, std::size_t last) {
  if (!op.has_rank(0)) return;
  op.require_rank(0, 1);
  const Dims features = {op.shape(0).back()};
  for (std::size_t index = first; index <= last; ++index) {
    op.require_shape(index, features, "each parameter must have one element for each feature");
  }
}

void with_bias(Context& op) {
  same_shape(op);
  require_per_feature(op, 1, 1);
}

void halve_last_axis(Context& op) {
  set_output_with_last(op, 0, 0, equal_parts(op, op.dim(0, -1), 2, "the features must be two halves", {0, -1}));
}

void swi_glu(Context& op) { op.has_input(1) ? same_shape(op) : halve_last_axis(op); }

// `Last` is the last of the inputs that have an element for each feature.
template <std::size_t Last>
void skip_layer_normalization(Context& op) {
  same_shape(op);
  op.set_output_like(3, 0);
  op.require_rank(0, 2, 3);
  op.require_rank(1, 2, 3);
  for (const int axis : {-2, -1}) {
    op.require(op.dim(0, axis) == op.dim(1, axis), "the skipped input must have the same tokens and features",
               {0, axis}, {1, axis});
  }
  require_per_feature(op, 2, Last);
  for (const std::size_t statistic : {1, 2}) {
    if (op.has_output(statistic)) set_output_with_last(op, statistic, 0, 1);
  }
}

void bitmask_dropout(Context& op) {
  same_shape(op);
  op.set_element_type(1, ElementType::UInt32);
  op.set_output(1, {ceil_div(op.count(0), 32)});
}

template <std::size_t... Inputs>
void broadcast_of(Context& op) {
  if (!(op.has_rank(Inputs) && ...)) return;
  Dims dims;
  int first = -1;
  for (const int input : {static_cast<int>(Inputs)...}) {
    dims = op.broadcast(dims, op.shape(input), sizeof...(Inputs) == 2 ? first : -1, input);
    first = input;
  }
  op.set_output(0, dims);
}

void scalar(Context& op) { op.set_output(0, {}); }

void quantized_softmax(Context& op) { along_axis(op, op.int_attribute("opset") < 13 ? 1 : -1); }

void dequantize_with_order(Context& op) {
  op.set_element_type(0, op.element_attribute("to"));
  same_shape(op);
}

void quantize_blocks(Context& op) {
  const Dim rank = op.has_rank(0) ? op.rank(0) : Dim();
  op.set_output(0, {Dim()});
  op.set_output(1, {rank});
  op.set_output(2, {rank});
}

void dequantize_blocks(Context& op) {
  op.set_element_type(0, op.element_attribute("dtype", ElementType::Float));
  if (const auto dims = op.integers(1)) op.set_output(0, *dims);
}

void real_fft(Context& op) {
  op.require_rank(0, 1);
  Dims dims(op.shape(0));
  if (op.flag("onesided", true)) dims.back() = floor_div(dims.back(), 2) + 1;
  dims.push_back(2);
  op.set_output(0, dims);
}

void inverse_real_fft(Context& op) {
  op.require_rank(0, 2);
  Dims dims(op.shape(0).first(op.rank(0) - 1));
  op.require(dims.back() >= 1, "the spectrum must not be empty", {0, -2});
  if (op.flag("onesided", true)) dims.back() = 2 * (dims.back() - 1);
  op.set_output(0, dims);
}

constexpr const char* kQuantizedUnary = "I, float, I?, float, I? -> I";
constexpr const char* kQuantizedBinary = "I, float, I?, I, float, I?, float, I? -> I";

constexpr Rule kRules[] = {
    {"BiasAdd", 1, "F, F, F -> F", with_bias},
    {"BiasDropout", 1, "F, F, F?, G?, bool? -> F, bool?", shapes_of<0, 0>},
    {"BiasGelu", 1, "F, F -> F", with_bias},
    {"BiasSoftmax", 1, "F, F -> F", same_shape},
    {"BiasSplitGelu", 1, "F, F -> F", halve_last_axis},
    {"BitmaskBiasDropout", 1, "F, F, F?, G?, bool? -> F, tensor?", bitmask_dropout},
    {"BitmaskDropout", 1, "F, G?, bool? -> F, tensor?", bitmask_dropout},
    {"BranchwiseRMSNorm", 1, "F, G? -> F", same_shape},
    {"ComplexMul", 1, "F, F -> F", broadcast_of<0, 1>},
    {"ComplexMulConj", 1, "F, F -> F", broadcast_of<0, 1>},
    {"DequantizeBFP", 1, "uint8, int64, int64 -> tensor", dequantize_blocks},
    {"DequantizeLinear", 1, "T, F, T? -> tensor", dequantize},
    {"DequantizeWithOrder", 1, "int8, float -> tensor", dequantize_with_order},
    {"FastGelu", 1, "F, F? -> F", with_bias},
    {"GatedAdd", 1, "F, F, F, F? -> F", same_shape},
    {"GatedRMSNorm", 1, "F, F, F -> F", same_shape},
    {"Gelu", 1, "F -> F", same_shape},
    {"GroupNorm", 1, "F, G, G -> F", same_shape},
    {"Irfft", 1, "F -> F", inverse_real_fft},
    {"IsAllFinite", 1, "F+ -> bool", scalar},
    {"MulInteger", 1, "I, I?, I, I? -> int32", broadcast_of<0, 2>},
    {"QLinearAdd", 1, kQuantizedBinary, broadcast_of<0, 3>},
    {"QLinearLeakyRelu", 1, kQuantizedUnary, same_shape},
    {"QLinearMul", 1, kQuantizedBinary, broadcast_of<0, 3>},
    {"QLinearSigmoid", 1, kQuantizedUnary, same_shape},
    {"QLinearSoftmax", 1, kQuantizedUnary, quantized_softmax},
    {"QLinearWhere", 1, "bool, I, float, I, I, float, I, float, I -> I", broadcast_of<0, 1, 4>},
    {"QOrderedGelu", 1, "int8, float, float -> int8", same_shape},
    {"QOrderedLayerNormalization", 1, "int8, float, F, F?, float -> int8", same_shape},
    {"QuantizeBFP", 1, "F -> uint8, int64, int64", quantize_blocks},
    {"QuantizeLinear", 1, "F, F, T? -> tensor", quantize},
    {"QuantizeWithOrder", 1, "F, float -> int8", same_shape},
    {"QuickGelu", 1, "F -> F", same_shape},
    {"Rfft", 1, "F -> F", real_fft},
    {"SampleOp", 1, "T -> T", same_shape},
    {"ScaledSiLU", 1, "F, G? -> F", same_shape},
    {"SkipGroupNorm", 1, "F, G, G, F, F? -> F, F?", shapes_of<0, 0>},
    {"SkipLayerNormalization", 1, "F, F, F, F?, F? -> F, float?, float?, F?", skip_layer_normalization<4>},
    {"SkipSimplifiedLayerNormalization", 1, "F, F, F, F? -> F, float?, float?, F?", skip_layer_normalization<3>},
    {"SwiGLU", 1, "F, F? -> F", swi_glu},
};

}  // namespace

std::span<const Rule> fused_layer_rules() { return kRules; }

}  // namespace trueshape::ops
