// Operators that reorder or repeat elements.

#include <algorithm>

#include "ops/tensor/axes.hpp"
#include "ops/tensor/elements.hpp"
#include "ops/tensor/families.hpp"
#include "ops/tensor/scalars.hpp"
#include "ops/tensor/summary.hpp"

namespace trueshape::ops {
namespace {

void transpose_content(Context& op, const Positions& order) {
  if (const auto elements = is_small(op.output(0)) ? op.elements(0) : std::nullopt) {
    const Ints strides = strides_of(op.shape(0));
    const auto offset = [&](std::size_t axis, std::int64_t index) { return index * strides[order[axis]]; };
    return op.set_elements(0, elements_at(*elements, offsets_over(op.output(0).shape->dims, offset)));
  }
  const Content::Kind kind = op.input(0).content->kind;
  if (kind == Content::Kind::Triangle || kind == Content::Kind::Counted) {
    return op.set_content(0, counted(op, count_non_zeros(op, 0)));
  }
  const bool keeps_order = std::ranges::count_if(op.shape(0), [](Dim dim) { return !dim.is(1); }) <= 1;
  op.set_content(0, keeps_order ? reshaped_content(op) : scattered_content(op, 0));
}

void transpose(Context& op) {
  Positions order;
  if (op.has("perm")) {
    const Ints axes = op.ints("perm");
    op.require_rank(0, axes.size(), axes.size());
    if (std::ranges::any_of(axes, [](std::int64_t axis) { return axis < 0; })) {
      op.fail(Code::InvalidAttribute, "the axes in 'perm' cannot count from the back");
    }
    order = distinct_positions(op, axes, axes.size());
    if (!op.has_rank(0)) return set_rank(op, axes.size());
  } else {
    if (!op.has_rank(0)) return;
    order = first_positions(op.rank(0));
    std::ranges::reverse(order);
  }
  Dims dims;
  for (const std::size_t axis : order) dims.push_back(op.shape(0)[axis]);
  op.set_output(0, dims);
  if (op.input(0).content != nullptr) transpose_content(op, order);
}

// ONNX Runtime's optimizer drops an Expand to constant sizes that enlarges no axis, even if it empties one.
bool only_empties(DimSpan input, DimSpan sizes) {
  if (sizes.size() > input.size()) return false;
  bool empties = false;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    const Dim from = input[input.size() - sizes.size() + axis];
    const Dim to = sizes[axis];
    if (!to.is_constant() || (to.value() > 1 && !to.is(from))) return false;
    empties |= to.is(0) && !from.is(0);
  }
  return empties;
}

void expand(Context& op) {
  const std::optional<DimSpan> sizes = op.integers(1);
  if (!sizes) return;
  for (const Dim size : *sizes)
    op.require(size >= 0, {Code::InvalidOperand, "a size cannot be negative"}, Axis::whole(1));
  if (!op.has_rank(0)) return;
  op.set_output(0, op.broadcast(op.shape(0), *sizes, 0));
  if (only_empties(op.shape(0), *sizes)) note_rejection(op, 1);
  broadcast_content(op, 0);
}

void set_tiled(Context& op, DimSpan repeats) {
  Dims dims = op.shape_of_rank(0, repeats.size());
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    op.require(repeats[axis] >= 0, {Code::InvalidOperand, "a number of repeats cannot be negative"}, Axis::whole(1));
    dims[axis] = dims[axis] * repeats[axis];
  }
  op.set_output(0, dims);
  if (op.input(0).content == nullptr) return;
  if (copy_elements(op, 0, [&](std::size_t axis, std::int64_t index) { return index % op.shape(0)[axis].value(); }))
    return;
  op.set_content(0, op.input(0).shape == op.output(0).shape ? op.input(0).content : scattered_content(op, 0));
}

void tile(Context& op) {
  op.require_rank(1, 1, 1);
  if (const std::optional<DimSpan> repeats = op.integers(1)) return set_tiled(op, *repeats);
  if (op.has_rank(0)) set_rank(op, op.rank(0));
}

// The first version repeats one axis, and takes both numbers in the type of the data.
void tile_one_axis(Context& op) {
  const auto operand = [&](std::size_t index) {
    return cast_element(op, sole_element(op, index), op.element_type(index), ElementType::Int64);
  };
  const Dim axis = operand(2);
  if (!axis.is_constant()) return set_rank(op, op.rank(0));
  Dims repeats(op.rank(0), 1);
  repeats[op.axis(axis.value(), repeats.size())] = operand(1);
  set_tiled(op, repeats);
}

Dim block_size(Context& op) {
  const Dim size = op.int_attribute("blocksize");
  op.require(size >= 1, {Code::InvalidAttribute, "blocksize must be positive"});
  return size;
}

Dim divided(Context& op, std::int64_t axis, Dim divisor, Reason reason) {
  const Dim size = op.dim(0, axis);
  op.require(sym::mod(size, divisor) == 0, reason, {0, axis});
  return op.facts().floor_div(size, divisor);
}

void depth_to_space(Context& op) {
  const auto [batch, channels, height, width] = op.dims<4>(0);
  const Dim block = block_size(op);
  const Dim depth = divided(op, 1, block * block, "the channels must fill whole blocks");
  op.set_output(0, {batch, depth, height * block, width * block});
}

void space_to_depth(Context& op) {
  constexpr Reason kWholeBlocks = "the height and the width must be multiples of the block size";
  const auto [batch, channels, height, width] = op.dims<4>(0);
  const Dim block = block_size(op);
  op.set_output(
      0, {batch, channels * block * block, divided(op, 2, block, kWholeBlocks), divided(op, 3, block, kWholeBlocks)});
}

void reverse_sequence(Context& op) {
  same_shape(op);
  op.require_rank(0, 2);
  const std::int64_t batch_axis = op.int_attribute("batch_axis", 1);
  const std::int64_t time_axis = op.int_attribute("time_axis", 0);
  if (std::minmax(batch_axis, time_axis) != std::minmax<std::int64_t>(0, 1)) {
    op.fail(Code::InvalidAttribute, "of batch_axis and time_axis, one must be 0 and the other 1");
  }
  op.require_shape(1, {op.dim(0, batch_axis)}, "there must be one length for each sequence");
}

constexpr Rule kRules[] = {
    {"Transpose", 1, "T -> T", transpose},
    {"Expand", 8, "T, int64 -> T", expand},
    {"Tile", 1, "T, tensor, tensor -> T", tile_one_axis},
    {"Tile", 6, "T, int64 -> T", tile},
    {"DepthToSpace", 1, "T -> T", depth_to_space},
    {"SpaceToDepth", 1, "T -> T", space_to_depth},
    {"ReverseSequence", 10, "T, int64 -> T", reverse_sequence},
};

}  // namespace

std::span<const Rule> layout_rules() { return kRules; }

}  // namespace trueshape::ops
