// Slice, with its bounds clamped as ONNX Runtime does it.

#include "ops/tensor/slice.hpp"

#include <algorithm>
#include <limits>

#include "ops/tensor/axes.hpp"
#include "ops/tensor/elements.hpp"
#include "ops/tensor/families.hpp"
#include "ops/tensor/summary.hpp"

namespace trueshape::ops {
namespace {

// The positions that are taken along one axis.
struct Stride {
  Dim first = 0;  // means nothing where the length is 0
  Dim step = 1;
  Dim length;
};

// Exporters spell "to the end" as the extremes of 32 or 64 bits, give or take a little.
constexpr std::int64_t kFar = std::numeric_limits<std::int32_t>::max() - 1;

bool is_past_end(Dim bound) { return bound.is_constant() && bound.value() >= kFar; }
bool is_before_start(Dim bound) { return bound.is_constant() && bound.value() <= -kFar; }

// The bound counted from the front. It is not clamped yet.
Dim from_front(Context& op, Dim bound, Dim size) {
  if (is_past_end(bound) && !is_past_end(size)) return size;
  if (is_before_start(bound) && !is_past_end(size)) return -1;
  if (bound.is_constant()) return bound.value() < 0 ? bound + size : bound;
  return op.facts().select(bound < 0, bound + size, bound);
}

Dim steps_within(Context& op, Dim distance, Dim step) {
  if (is_past_end(step) && !is_past_end(distance)) return op.facts().min(op.facts().max(distance, 0), 1);
  return op.facts().max(step.is(1) ? distance : op.facts().floor_div(distance + step - 1, step), 0);
}

Stride forwards(Context& op, Dim size, Dim start, Dim end, Dim step) {
  const sym::Facts& facts = op.facts();
  const Dim stop = facts.min(from_front(op, end, size), size);
  const Dim first = from_front(op, start, size);
  // Written so that x[-4:] comes out as min(n, 4).
  const Dim distance = op.proves(first >= 0) ? stop - first : facts.min(stop - first, stop);
  return {facts.max(first, 0), step, steps_within(op, distance, step)};
}

Stride backwards(Context& op, Dim size, Dim start, Dim end, Dim step) {
  const sym::Facts& facts = op.facts();
  const bool means_to_the_end =
      end.is(std::numeric_limits<std::int32_t>::max()) || end.is(std::numeric_limits<std::int64_t>::max());
  if (means_to_the_end) {
    op.warn(Code::RuntimesDiffer,
            "with a negative step, ONNX Runtime takes the largest integer as 'to the first element', where the "
            "specification gives an empty slice");
    if (follows_spec(op, size == 0)) return {0, step, 0};
  }
  const Dim stop = means_to_the_end ? -1 : facts.max(from_front(op, end, size), -1);
  const Dim first = facts.min(facts.max(from_front(op, start, size), 0), size - 1);
  return {first, step, steps_within(op, first - stop, is_before_start(step) && !is_past_end(size) ? Dim(kFar) : -step)};
}

Stride stride_along(Context& op, Dim size, Dim start, Dim end, Dim step) {
  if (start.is(0) && step.is(1) && is_past_end(end) && !is_past_end(size)) return {0, 1, size};
  op.require(step != 0, {Code::InvalidOperand, "a step cannot be 0"}, Axis::whole(4));
  Stride stride = {Dim(), step, Dim()};
  if (op.proves(step > 0)) {
    stride = forwards(op, size, start, end, step);
  } else if (op.proves(step < 0)) {
    stride = backwards(op, size, start, end, step);
  }
  if (!stride.length.is_known()) stride.length = op.size_from_data(0, size);
  return stride;
}

void slice_content(Context& op, std::span<const Stride> strides) {
  const auto is_fixed = [](const Stride& stride) { return stride.first.is_constant() && stride.step.is_constant(); };
  const auto source = [&](std::size_t axis, std::int64_t index) {
    return strides[axis].first.value() + index * strides[axis].step.value();
  };
  if (std::ranges::all_of(strides, is_fixed) && copy_elements(op, 0, source)) return;
  if (std::ranges::all_of(strides, [&](const Stride& stride) { return stride.step.is(1); }) &&
      op.input(0).shape == op.output(0).shape) {
    return op.set_content(0, op.input(0).content);
  }
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    if (!runs_along(op.shape(0), axis)) continue;
    const Summary summary = summary_of(op, 0);
    return op.set_content(
        0, ramp(op, summary.first + strides[axis].first * summary.step, summary.step * strides[axis].step));
  }
  op.set_content(0, partial_content(op));
}

void set_sliced(Context& op, DimSpan starts, DimSpan ends, const Ints& axes, DimSpan steps) {
  const std::size_t count = starts.size();
  if (ends.size() != count || (!axes.empty() && axes.size() != count) || (!steps.empty() && steps.size() != count)) {
    op.fail(Code::InvalidOperand, "the starts, ends, axes and steps must be lists of one length");
  }
  if (axes.empty()) op.require_rank(0, count);
  Dims dims(op.shape(0));
  SmallVector<Stride> strides(dims.size(), Stride());
  const Positions positions = axes.empty() ? first_positions(count) : distinct_positions(op, axes, dims.size());
  for (std::size_t at = 0; at < count; ++at) {
    const std::size_t axis = positions[at];
    strides[axis] = stride_along(op, dims[axis], starts[at], ends[at], steps.empty() ? 1 : steps[at]);
    dims[axis] = strides[axis].length;
  }
  op.set_output(0, dims);
  if (has_content(op, 0)) slice_content(op, strides);
}

void slice_by_attributes(Context& op) {
  const auto bounds = [&](std::string_view name) {
    Dims dims;
    for (const std::int64_t bound : op.ints(name)) dims.push_back(bound);
    return dims;
  };
  set_sliced(op, bounds("starts"), bounds("ends"), op.has("axes") ? op.ints("axes") : Ints(), {});
}

constexpr Rule kRules[] = {
    {"Slice", 1, "T -> T", slice_by_attributes},
    {"Slice", 10, "T, I, I, I?, I? -> T", slice},
};

}  // namespace

void slice(Context& op) {
  for (std::size_t index = 1; index < op.input_count(); ++index) op.require_rank(index, 1, 1);
  op.require_rank(0, 1);
  if (!op.has_rank(0)) return;
  const std::optional<DimSpan> starts = op.integers(1);
  const std::optional<DimSpan> ends = op.integers(2);
  const std::optional<Ints> axes = op.has_input(3) ? op.constants(3) : Ints();
  const std::optional<DimSpan> steps = op.has_input(4) ? op.integers(4) : DimSpan();
  if (!starts || !ends || !axes || !steps) return set_rank(op, op.rank(0));
  set_sliced(op, *starts, *ends, *axes, *steps);
}

std::span<const Rule> slice_rules() { return kRules; }

}  // namespace trueshape::ops
