// Convolutions: plain, quantized, transposed and deformable.

#include "ops/network/families.hpp"

namespace trueshape::ops {
namespace {

constexpr Reason kBiasPerChannel = "the bias must have one element for each output channel";

// The rank of the data and the weights, or 0 if nothing tells it.
std::size_t rank_of(Context& op, std::size_t weights) {
  op.require_rank(weights, 3);
  if (op.has_rank(weights)) return op.rank(weights);
  op.require_rank(0, 3);
  if (op.has_rank(0)) return op.rank(0);
  const std::size_t spatial_rank = op.list_size("kernel_shape");
  return spatial_rank == 0 ? 0 : spatial_rank + 2;
}

Window window_of(Context& op, Image& weights) {
  Dims kernel;
  for (std::size_t axis = 0; axis < weights.spatial_rank(); ++axis) kernel.push_back(weights.size(axis));
  if (op.has("kernel_shape")) {
    const Ints stated = op.ints("kernel_shape", kernel.size(), 1);
    for (std::size_t axis = 0; axis < kernel.size(); ++axis) {
      kernel[axis] = op.unify(kernel[axis], stated[axis], "the weights must match kernel_shape", weights.mark(axis));
    }
  }
  Window window(op, kernel);
  if (window.padding != Padding::Explicit && op.has("pads")) {
    op.fail(Code::InvalidAttribute, "pads and auto_pad cannot be used together");
  }
  return window;
}

Dim same_size(Context& op, const WindowAxis& window, Dim size, Axis mark) {
  if (!window.dilation.is(1)) {
    op.warn(Code::RuntimesDiffer, "ONNX Runtime does not run a dilated convolution whose auto_pad is SAME");
  }
  op.require(size >= 1, {Code::WindowTooLarge, "a convolution with SAME padding needs an input that is not empty"},
             mark);
  return ceil_div(size, window.stride);
}

// With SAME padding, ONNX Runtime only ever crops what the kernel covers.
Dim transposed_same_size(Context& op, Dim covered, Dim scaled) {
  if (op.proves(covered < scaled)) {
    op.warn(
        Code::RuntimesDiffer,
        "with SAME padding and a kernel smaller than the stride, ONNX Runtime gives a smaller output than the spec");
  }
  return scaled + op.facts().min(covered - scaled, 0);
}

void read_pads(Context& op, std::size_t input, Window& window) {
  const std::size_t rank = window.axes.size();
  require_count(op, input, 2 * rank, {Code::InvalidOperand, "there must be two pads for each spatial axis"});
  const auto pads = op.integers(input);
  for (std::size_t axis = 0; axis < rank; ++axis) {
    window.axes[axis].before = pads ? (*pads)[axis] : Dim();
    window.axes[axis].after = pads ? (*pads)[rank + axis] : Dim();
  }
}

// `output_shape` may list the batch and the channels too.
void set_stated_sizes(Context& op, Image& image) {
  const std::size_t rank = image.spatial_rank();
  const std::size_t skipped = op.list_size("output_shape") == rank + 2 ? 2 : 0;
  const Ints sizes = op.ints("output_shape", skipped + rank, 0);
  for (std::size_t axis = 0; axis < rank; ++axis) image.size(axis) = sizes[skipped + axis];
}

void set_transposed_sizes(Context& op, const Window& window, Image& image) {
  const Ints extra = op.ints("output_padding", image.spatial_rank(), 0);
  for (std::size_t axis = 0; axis < image.spatial_rank(); ++axis) {
    Dim& size = image.size(axis);
    const Dim covered = window.axes[axis].covered(size) + extra[axis];
    size =
        window.padding == Padding::Same ? transposed_same_size(op, covered, size * window.axes[axis].stride) : covered;
  }
}

void conv(Context& op) { convolve(op, {}, Layout::ChannelsFirst); }

void conv_integer(Context& op) {
  require_single(op, 2, "the input must have one zero point");
  convolve(op, {.bias = kNoInput}, Layout::ChannelsFirst);
}

void qlinear_conv(Context& op) { convolve_quantized(op, Layout::ChannelsFirst); }

void conv_transpose(Context& op) { convolve_transposed(op, {}, Layout::ChannelsFirst); }

void deform_conv(Context& op) {
  const Dim groups = positive_attribute(op, "offset_group", 1);
  convolve(op, {.bias = 3}, Layout::ChannelsFirst);
  if (!op.has_rank(1)) return;
  const Dim taps = groups * product(op.shape(1).subspan(2));
  Dims expected(op.output(0).shape == nullptr ? DimSpan() : op.output(0).shape->dims);
  if (expected.empty()) return;
  expected[1] = taps * (op.rank(1) - 2);
  op.require_shape(2, expected, "there must be an offset along each axis for every tap and output position");
  expected[1] = taps;
  op.require_shape(4, expected, "the mask must have an element for every tap and output position");
  equal_parts(op, op.dim(0, 1), groups, "the channels must divide into the offset groups", {0, 1});
}

constexpr Rule kRules[] = {
    {"Conv", 1, "F, F, F? -> F", conv},
    {"ConvInteger", 10, "I, J, I?, J? -> int32", conv_integer},
    {"ConvTranspose", 1, "F, F, F? -> F", conv_transpose},
    {"DeformConv", 19, "F, F, F, F?, F? -> F", deform_conv},
    {"QLinearConv", 10, "T, float, T, U, float, U, float, V, int32? -> V", qlinear_conv},
};

}  // namespace

void convolve(Context& op, Operands operands, Layout layout) {
  const std::size_t rank = rank_of(op, operands.weights);
  if (rank == 0) return;
  Image image(op, 0, rank, layout);
  Image weights(op, operands.weights, rank, operands.weights_layout);
  const Dim groups = positive_attribute(op, "group", 1);
  const Dim filters = weights.batch();
  if (operands.checks_channels) {
    op.require(image.channels() == weights.channels() * groups,
               groups.is(1) ? "the input must have as many channels as the weights expect"
                            : "the input must have as many channels as the weights expect in all groups together",
               image.channel_mark(), weights.channel_mark());
    equal_parts(op, filters, groups, "the filters must divide into the groups", {operands.weights, 0});
  }
  require_count(op, operands.bias, filters, kBiasPerChannel);

  const Window window = window_of(op, weights);
  image.channels() = filters;
  for (std::size_t axis = 0; axis < image.spatial_rank(); ++axis) {
    Dim& size = image.size(axis);
    size = window.padding == Padding::Same ? same_size(op, window.axes[axis], size, image.mark(axis))
                                           : window.axes[axis].positions(op, size, image.mark(axis));
  }
  op.set_output(0, image.dims());
}

void convolve_quantized(Context& op, Layout layout) {
  for (const std::size_t index : {1, 2, 6, 7}) {
    require_single(op, index, "the input and the output must each have one scale and one zero point");
  }
  convolve(op, {.weights = 3, .bias = 8}, layout);
  for (const std::size_t index : {4, 5}) {
    require_single_or(op, index, op.dim(3, 0), "the weights must be quantized as a whole or for each filter");
  }
}

void convolve_transposed(Context& op, Operands operands, Layout layout, std::size_t pads_input) {
  const std::size_t rank = rank_of(op, operands.weights);
  if (rank == 0) return;
  Image image(op, 0, rank, layout);
  Image weights(op, operands.weights, rank, operands.weights_layout);
  const Dim groups = positive_attribute(op, "group", 1);
  op.require(image.channels() == weights.batch(), "the input must have as many channels as the weights expect",
             image.channel_mark(), {operands.weights, 0});
  equal_parts(op, image.channels(), groups, "the channels must divide into the groups", image.channel_mark());
  image.channels() = weights.channels() * groups;
  op.require_shape(operands.bias, {image.channels()}, kBiasPerChannel);

  Window window = window_of(op, weights);
  if (op.has_input(pads_input) && window.padding == Padding::Explicit) read_pads(op, pads_input, window);
  if (op.list_size("output_shape") > 0) {
    set_stated_sizes(op, image);
  } else {
    set_transposed_sizes(op, window, image);
  }
  for (std::size_t axis = 0; axis < image.spatial_rank(); ++axis) {
    op.require(image.size(axis) >= 1, {Code::WindowTooLarge, "the padding must leave some of the output"},
               image.mark(axis));
  }
  op.set_output(0, image.dims());
}

std::span<const Rule> convolution_rules() { return kRules; }

}  // namespace trueshape::ops
