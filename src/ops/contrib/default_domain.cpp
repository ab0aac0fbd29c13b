// What ONNX Runtime adds to the default domain: early drafts of operators, its own, and TensorRT's plugins.

#include "ops/contrib/families.hpp"
#include "ops/tensor/slice.hpp"

namespace trueshape::ops {
namespace {

// The border is left, top, right, bottom. A `scale` is the size of what is kept, from the top left.
void crop(Context& op) {
  Image image(op, 0, 4);
  const Ints border = op.ints("border", 4, 0);
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const Dim rest = image.size(axis) - border[1 - axis];
    const Dim kept = op.list_size("scale") > 0 ? op.ints("scale", 2, 0)[axis] : rest - border[3 - axis];
    constexpr Reason kFits = {Code::WindowTooLarge, "the border and what is kept must fit into the image"};
    op.require(kept >= 0, kFits, image.mark(axis));
    op.require(kept <= rest, kFits, image.mark(axis));
    image.size(axis) = kept;
  }
  op.set_output(0, image.dims());
}

void given_tensor_fill(Context& op) {
  if (op.has("shape")) return op.set_output(0, sizes_attribute(op, "shape"));
  if (!op.flag("input_as_shape") && !op.has("extra_shape")) same_shape(op);
}

void copy_between_devices(Context& op) { op.set_type(0, op.input(0)); }

void efficient_nms(Context& op) {
  const Dim batch = op.dim(0, 0);
  const Dim boxes = positive_attribute(op, "max_output_boxes");
  op.set_output(0, {batch, 1});
  op.set_output(1, {batch, boxes, 4});
  op.set_output(2, {batch, boxes});
  op.set_output(3, {batch, boxes});
}

void pyramid_regions(Context& op) {
  const auto [batch, regions, corners] = op.dims<3>(0);
  const Dim size = positive_attribute(op, "pooled_size");
  op.set_output(0, {batch, regions, op.dims<4>(1)[1], size, size});
}

constexpr Rule kRules[] = {
    {"Affine", 1, "F -> F", same_shape},
    {"Crop", 1, "F -> F", crop},
    {"DisentangledAttention_TRT", 1, "F, F, F -> F", same_shape},
    {"DynamicSlice", 1, "T, I, I, I? -> T", slice},
    {"EfficientNMS_TRT", 1, "F, F, F? -> int32, F, F, int32", efficient_nms},
    {"GRUUnit", 1, "F, F, F, F -> F", same_shape},
    {"GivenTensorFill", 1, "F? -> F", given_tensor_fill},
    {"ImageScaler", 1, "F -> F", same_shape},
    {"LayerNormalization", 1, "F, G, G? -> G, tensor?, tensor?", normalize_layer},
    {"MeanVarianceNormalization", 1, "F -> F", same_shape},
    {"MemcpyFromHost", 1, "value -> value", copy_between_devices},
    {"MemcpyToHost", 1, "value -> value", copy_between_devices},
    {"MultilevelCropAndResize_TRT", 1, "F, F, F, F, F -> F", pyramid_regions},
    {"ParametricSoftplus", 1, "F -> F", same_shape},
    {"PyramidROIAlign_TRT", 1, "F, F, F, F, F -> F", pyramid_regions},
    {"Scale", 1, "F -> F", same_shape},
    {"ScaledTanh", 1, "F -> F", same_shape},
    {"SimplifiedLayerNormalization", 1, "F, G -> G, tensor?", normalize_layer},
    {"ThresholdedRelu", 1, "F -> F", same_shape},
};

}  // namespace

std::span<const Rule> default_domain_rules() { return kRules; }

}  // namespace trueshape::ops
