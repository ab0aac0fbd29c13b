// Convolutions and pools that are fused or quantized, or that keep the channels last or in blocks.

#include "ops/contrib/families.hpp"
#include "ops/tensor/axes.hpp"

namespace trueshape::ops {
namespace {

using enum Layout;

// Makes a rule of one that takes a layout.
template <void (*Layer)(Context&, Layout), Layout Order>
void with(Context& op) {
  Layer(op, Order);
}

template <void (*Layer)(Context&, Layout)>
void by_attribute(Context& op) {
  Layer(op, layout_of(op));
}

// Here the weights have their channels last too.
void nhwc_conv(Context& op) { convolve(op, {.weights_layout = ChannelsLast}, ChannelsLast); }

void conv_transpose_with_pads(Context& op) { convolve_transposed(op, {.bias = 3}, ChannelsFirst, 2); }

void crop_and_resize(Context& op) {
  const Dim channels = op.dims<4>(0)[1];
  const Dim regions = region_count(op);
  op.require_shape(3, {2}, {Code::InvalidOperand, "crop_size must be a height and a width"});
  const auto size = op.integers(3);
  const Dims dims = {regions, channels, size ? size->front() : Dim(), size ? size->back() : Dim()};
  for (const std::size_t axis : {2, 3}) {
    op.require(dims[axis] >= 0, {Code::InvalidOperand, "no size is negative"}, Axis::whole(3));
  }
  op.set_output(0, dims);
}

constexpr const char* kQuantizedConv = "T, float, T, U, float, U, float, V, int32? -> V";
constexpr const char* kQuantizedPool = "I, float, I?, float, I? -> I";

constexpr Rule kFused[] = {
    {"ConvTransposeWithDynamicPads", 1, "F, F, int64?, F? -> F", conv_transpose_with_pads},
    {"CropAndResize", 1, "F, F, int32, int32 -> F", crop_and_resize},
    {"FusedConv", 1, "F, F, F?, F? -> F", with<fused_convolution, ChannelsFirst>},
    {"GridSample", 1, "T, T -> T", with<grid_sample, ChannelsFirst>},
    {"MaxpoolWithMask", 1, "float, int32 -> float", with<pool, ChannelsFirst>},
    {"NhwcConv", 1, "F, F, F? -> F", nhwc_conv},
    {"NhwcFusedConv", 1, "F, F, F?, F? -> F", with<fused_convolution, ChannelsLast>},
    {"NhwcMaxPool", 1, "I -> I", with<pool, ChannelsLast>},
    {"QLinearAveragePool", 1, kQuantizedPool, by_attribute<pool>},
    {"QLinearConv", 1, kQuantizedConv, by_attribute<convolve_quantized>},
    {"QLinearGlobalAveragePool", 1, kQuantizedPool, by_attribute<pool_globally>},
};

// The channels are padded to whole blocks, whose size depends on the processor.
void reorder_input(Context& op) {
  Image image(op, 0, op.rank(0) < 2 ? 4 : op.rank(0), layout_of(op));
  image.channels() = Dim();
  op.set_output(0, image.in_layout(ChannelsFirst));
}

void reorder_output(Context& op) {
  Image image(op, 0, op.rank(0) < 2 ? 4 : op.rank(0));
  image.channels() = positive_attribute(op, "channels");
  op.set_output(0, image.in_layout(layout_of(op)));
}

// Its weights are padded and reordered, so they do not tell the channels of the input.
void blocked_conv(Context& op) { convolve(op, {.checks_channels = false}, ChannelsFirst); }

void blocked_upsample(Context& op) {
  Dims dims(op.shape(0));
  const Ints scales = op.ints("scales", dims.size(), 1);
  for (std::size_t axis = 0; axis < dims.size(); ++axis) dims[axis] = dims[axis] * scales[axis];
  op.set_output(0, dims);
}

constexpr Rule kBlocked[] = {
    {"AveragePool", 1, "float -> float", with<pool, ChannelsFirst>},
    {"Conv", 1, "float, float, float?, float? -> float", blocked_conv},
    {"GlobalAveragePool", 1, "float -> float", with<pool_globally, ChannelsFirst>},
    {"GlobalMaxPool", 1, "float -> float", with<pool_globally, ChannelsFirst>},
    {"MaxPool", 1, "float -> float", with<pool, ChannelsFirst>},
    {"ReorderInput", 1, "float -> float", reorder_input},
    {"ReorderOutput", 1, "float -> float", reorder_output},
    {"Upsample", 1, "float -> float", blocked_upsample},
};

void conv_transpose(Context& op) { convolve_transposed(op, {}, ChannelsLast); }

void quantized_conv_transpose(Context& op) { convolve_transposed(op, {.weights = 3, .bias = 8}, ChannelsLast); }

void depth_to_space(Context& op) {
  const auto [batch, height, width, channels] = op.dims<4>(0);
  const Dim block = positive_attribute(op, "blocksize");
  op.set_output(0, {batch, height * block, width * block,
                    equal_parts(op, channels, block * block, "the channels must fill whole blocks", {0, 3})});
}

void space_to_depth(Context& op) {
  const auto [batch, height, width, channels] = op.dims<4>(0);
  const Dim block = positive_attribute(op, "blocksize");
  constexpr Reason kWholeBlocks = "the image must divide into blocks";
  op.set_output(0, {batch, equal_parts(op, height, block, kWholeBlocks, {0, 1}),
                    equal_parts(op, width, block, kWholeBlocks, {0, 2}), channels * block * block});
}

// Devices differ in which layout the sizes that these take are in, so only the rank is sure.
void same_rank(Context& op) { set_rank(op, op.rank(0)); }

constexpr Rule kChannelsLast[] = {
    {"AveragePool", 1, "T -> T", with<pool, ChannelsLast>},
    {"BatchNormalization", 1, "F, G, G, H, H -> F, H*", with<normalize_batch, ChannelsLast>},
    {"Conv", 1, "F, F, F? -> F", with<fused_convolution, ChannelsLast>},
    {"ConvTranspose", 1, "F, F, F? -> F", conv_transpose},
    {"DepthToSpace", 1, "T -> T", depth_to_space},
    {"GlobalAveragePool", 1, "F -> F", with<pool_globally, ChannelsLast>},
    {"GlobalLpPool", 1, "F -> F", with<pool_globally, ChannelsLast>},
    {"GlobalMaxPool", 1, "F -> F", with<pool_globally, ChannelsLast>},
    {"GridSample", 16, "T, F -> T", with<grid_sample, ChannelsLast>},
    {"InstanceNormalization", 1, "F, F, F -> F", with<normalize_instances, ChannelsLast>},
    {"LRN", 1, "F -> F", same_shape},
    {"LpPool", 1, "F -> F", with<pool, ChannelsLast>},
    {"MaxPool", 1, "T -> T, int64?", with<pool, ChannelsLast>},
    {"MaxUnpool", 9, "F, int64, int64? -> F", same_rank},
    {"QLinearAveragePool", 1, kQuantizedPool, with<pool, ChannelsLast>},
    {"QLinearConv", 10, kQuantizedConv, with<convolve_quantized, ChannelsLast>},
    {"QLinearConvTranspose", 1, kQuantizedConv, quantized_conv_transpose},
    {"Resize", 11, "T, F?, float?, int64? -> T", same_rank},
    {"SpaceToDepth", 1, "T -> T", space_to_depth},
};

}  // namespace

void fused_convolution(Context& op, Layout layout) {
  convolve(op, {}, layout);
  const infer::Shape* result = op.output(0).shape;
  if (result != nullptr && op.has_input(3) && op.proves(result->dims[0] >= 1)) {
    op.require_shape(3, Dims(result->dims), "what is added must have the shape of the convolution's result");
  }
}

std::span<const Rule> blocked_image_rules() { return kBlocked; }
std::span<const Rule> channels_last_rules() { return kChannelsLast; }
std::span<const Rule> fused_image_rules() { return kFused; }

}  // namespace trueshape::ops
