// Pools, and the operators that spread a window's positions out again.

#include "infer/engine.hpp"
#include "ops/network/families.hpp"
#include "ops/reals.hpp"

namespace trueshape::ops {
namespace {

void require_nonempty(Context& op, Image& image) {
  const auto require = [&](Dim size, Axis mark) {
    if (op.proves(size >= 1)) return;
    op.require(size >= 1 || image.batch() == 0, {Code::WindowTooLarge, "only the batch of a pool may be empty"}, mark);
  };
  require(image.channels(), image.channel_mark());
  for (std::size_t axis = 0; axis < image.spatial_rank(); ++axis) require(image.size(axis), image.mark(axis));
}

// Where the stride leaves the end of the input out, ONNX's inference before opset 22 rounds up to one more window.
Dim same_size_rounded_up(const WindowAxis& window, Dim size) {
  return max(ceil_div(size, window.stride), ceil_div(size - window.extent(), window.stride) + 1);
}

// ONNX Runtime pads for the kernel as if it were not dilated, and divides what room is left towards zero.
Dim same_size(Context& op, const WindowAxis& window, Dim size, bool rounds_up, Axis mark) {
  op.require(size >= 1, kMustFit, mark);
  const Dim by_spec = ceil_div(size, window.stride);
  if (rounds_up && op.opset() < 22) {
    const Dim inferred = same_size_rounded_up(window, size);
    if (!op.proves(inferred == by_spec) && follows_spec(op, inferred == by_spec)) return inferred;
  }
  const Dim unpadded = window.extent() - window.kernel;
  if (unpadded.is(0)) return by_spec;
  const Dim room = (by_spec - 1) * window.stride - unpadded;
  const Dim result =
      1 + (rounds_up ? ceil_div(room, window.stride) : truncated_quotient(op.facts(), room, window.stride));
  if (!op.proves(result == by_spec)) {
    op.warn(Code::RuntimesDiffer, "with SAME padding and dilation, ONNX Runtime gives a smaller output than the spec");
    if (follows_spec(op, result == by_spec)) return by_spec;
    // Here one of ONNX's own tests holds to the spec, so either size would be false somewhere.
    if (op.rule().name == "AveragePool" && op.opset() >= 22) return Dim::unknown();
  }
  op.require(result >= 0, kMustFit, mark);
  return result;
}

// Rounding up is more padding at the end, but never so much that a window starts in it.
Dim rounded_up_size(Context& op, WindowAxis window, Padding padding, Dim size, Axis mark) {
  window.after = window.after + window.stride - 1;
  const Dim with_last = window.positions(op, size, mark);
  window.after = min(window.after, window.extent() - 1);
  const Dim result = window.positions(size);
  const bool keeps_last = op.opset() < 22 && !op.proves(with_last == result);
  if (keeps_last && follows_spec(op, with_last == result)) return with_last;
  if (padding == Padding::Valid && !window.after.is(0)) {
    op.warn(Code::RuntimesDiffer, "with VALID padding, ONNX Runtime follows ceil_mode, and other runtimes may not");
  } else if (keeps_last) {
    op.warn(Code::RuntimesDiffer, "ONNX Runtime drops a last window that starts in the padding; this opset keeps it");
  }
  return result;
}

// ONNX Runtime also runs some pools whose window does not fit, and the formulas do not cover those.
bool may_assume_fit(Context& op, const WindowAxis& window, Dim size) {
  return op.engine().analysis().purpose != infer::Purpose::Folding || size.is_constant() ||
         op.proves(size >= window.extent());
}

Dims kernel_of(Context& op) {
  Dims kernel = sizes_attribute(op, "kernel_shape");
  if (kernel.empty()) op.fail(Code::InvalidAttribute, "kernel_shape is empty");
  return kernel;
}

void windowed(Context& op) { pool(op, Layout::ChannelsFirst); }

void global(Context& op) { pool_globally(op, Layout::ChannelsFirst); }

void first_lp_pool(Context& op) {
  if (op.has("kernel_shape")) windowed(op);
}

void max_unpool(Context& op) {
  const Window window(op, kernel_of(op));
  const std::size_t rank = window.axes.size() + 2;
  Image image(op, 0, rank);
  op.require_shape(1, Dims(image.dims()), "there must be one index for each element");
  if (op.has_input(2)) {
    require_count(op, 2, rank, {Code::InvalidOperand, "output_shape must have a size for each axis"});
    const auto stated = op.integers(2);
    const Dims dims = stated ? Dims(*stated) : Dims(rank, Dim());
    for (const Dim size : dims) op.require(size >= 0, {Code::InvalidOperand, "no size is negative"}, Axis::whole(2));
    return op.set_output(0, dims);
  }
  for (std::size_t axis = 0; axis < image.spatial_rank(); ++axis) {
    image.size(axis) = window.axes[axis].covered(image.size(axis));
    op.require(image.size(axis) >= 0, {Code::WindowTooLarge, "the padding must not exceed the output"},
               image.mark(axis));
  }
  op.set_output(0, image.dims());
}

void col2im(Context& op) {
  const auto [batch, rows, blocks] = op.dims<3>(0);
  op.require_rank(1, 1, 1);
  op.require_shape(2, {op.dim(1, 0)}, "the image and the block must have the same number of axes");
  const auto sizes = op.integers(1);
  const auto kernel = op.integers(2);
  if (!sizes && !kernel) return;
  const Dims unknown((sizes ? sizes : kernel)->size(), Dim());
  const DimSpan image = sizes.value_or(unknown);
  const DimSpan block = kernel.value_or(unknown);
  const Window window(op, block);

  Dim positions = 1;
  for (std::size_t axis = 0; axis < image.size(); ++axis) {
    op.require(block[axis] >= 1, {Code::InvalidOperand, "a block must not be empty"}, Axis::whole(2));
    op.require(image[axis] >= 0, {Code::InvalidOperand, "no size is negative"}, Axis::whole(1));
    positions = positions * window.axes[axis].positions(op, image[axis], Axis::whole(1));
  }
  op.require(blocks == positions, "there must be a column for each position of the block in the image", {0, 2});
  Dims dims = {batch, equal_parts(op, rows, product(block), "a column must hold whole blocks", {0, 1})};
  dims.append(image);
  op.set_output(0, dims);
}

constexpr Rule kRules[] = {
    {"AveragePool", 1, "F -> F", windowed},     {"Col2Im", 18, "T, int64, int64 -> T", col2im},
    {"GlobalAveragePool", 1, "F -> F", global}, {"GlobalLpPool", 1, "F -> F", global},
    {"GlobalMaxPool", 1, "F -> F", global},     {"LpPool", 1, "F -> F", first_lp_pool},
    {"LpPool", 2, "F -> F", windowed},          {"MaxPool", 1, "F -> F", windowed},
    {"MaxPool", 8, "T -> T, int64?", windowed}, {"MaxUnpool", 9, "F, int64, int64? -> F", max_unpool},
};

}  // namespace

void pool(Context& op, Layout layout) {
  const Window window(op, kernel_of(op));
  Image image(op, 0, window.axes.size() + 2, layout);
  const bool rounds_up = op.flag("ceil_mode");
  Image result = image;
  for (std::size_t axis = 0; axis < image.spatial_rank(); ++axis) {
    const WindowAxis& along = window.axes[axis];
    if (!op.proves(max(along.before, along.after) < along.kernel)) {
      op.warn(Code::RuntimesDiffer, "ONNX Runtime does not run a pool whose padding is as large as its kernel");
    }
    const Dim size = image.size(axis);
    const Axis mark = image.mark(axis);
    if (!may_assume_fit(op, along, size)) {
      result.size(axis) = Dim::unknown();
    } else if (window.padding == Padding::Same) {
      result.size(axis) = same_size(op, along, size, rounds_up, mark);
    } else {
      result.size(axis) =
          rounds_up ? rounded_up_size(op, along, window.padding, size, mark) : along.positions(op, size, mark);
    }
  }
  require_nonempty(op, image);
  op.set_output(0, result.dims());
  op.set_output(1, result.dims());
}

void pool_globally(Context& op, Layout layout) {
  if (!op.has_rank(0)) return;
  op.require_rank(0, 3);
  Image image(op, 0, op.rank(0), layout);
  if (is_floating(op.element_type(0))) require_nonempty(op, image);  // a quantized pool takes any image
  for (std::size_t axis = 0; axis < image.spatial_rank(); ++axis) image.size(axis) = 1;
  op.set_output(0, image.dims());
}

std::span<const Rule> pool_rules() { return kRules; }

}  // namespace trueshape::ops
