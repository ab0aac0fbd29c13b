// Operators that combine the elements along axes.

#include "ops/tensor/reduction.hpp"

#include <algorithm>

#include "ops/tensor/axes.hpp"
#include "ops/tensor/elementwise.hpp"
#include "ops/tensor/families.hpp"

namespace trueshape::ops {
namespace {

void set_reduced(Context& op, const AxisFlags& is_reduced) {
  const bool keeps_axes = op.flag("keepdims", true);
  Dims dims;
  for (std::size_t axis = 0; axis < is_reduced.size(); ++axis) {
    if (!is_reduced[axis]) {
      dims.push_back(op.shape(0)[axis]);
    } else if (keeps_axes) {
      dims.push_back(1);
    }
  }
  op.set_output(0, dims);
}

void reduce_unknown_axes(Context& op) {
  if (op.flag("keepdims", true)) {
    Dims dims(op.shape(0));
    for (Dim& dim : dims) dim = dim.is(1) ? dim : Dim();
    op.set_output(0, dims);
  } else if (op.count(1).is(1) && op.rank(0) > 0) {
    set_rank(op, op.rank(0) - 1);
  }
}

// Sets the output's shape, and returns which axes are reduced, if that is known.
std::optional<AxisFlags> reduce_axes(Context& op, const std::optional<Ints>& axes) {
  const bool reduces_all = axes && axes->empty() && !op.flag("noop_with_empty_axes");
  if (!op.has_rank(0)) {
    if (reduces_all && !op.flag("keepdims", true)) op.set_output(0, DimSpan());
    return std::nullopt;
  }
  if (!axes) {
    reduce_unknown_axes(op);
    return std::nullopt;
  }
  // ONNX Runtime does not look at the axes of a scalar.
  const std::size_t rank = op.rank(0);
  AxisFlags is_reduced = reduces_all || rank == 0 ? AxisFlags(rank, true) : flag_axes(op, *axes, rank);
  set_reduced(op, is_reduced);
  return is_reduced;
}

std::optional<AxisFlags> reduce_listed_axes(Context& op) {
  op.require_rank(1, 1, 1);
  return reduce_axes(op, listed_axes(op, 1));
}

void reduce(Context& op) { reduce_listed_axes(op); }

// The order in which floats are summed is not fixed, so only whole ones are followed.
bool is_exact(Context& op, Dim element) { return whole_number(op, element, op.element_type(0)).is_known(); }

bool fold_elements(Context& op, const AxisFlags& is_reduced, Combine combine) {
  const std::optional<DimSpan> source = is_small(op.input(0)) ? op.elements(0) : std::nullopt;
  if (!source || source->empty()) return false;
  Dims kept(op.shape(0));
  Dims folded(op.shape(0));
  for (std::size_t axis = 0; axis < kept.size(); ++axis) (is_reduced[axis] ? kept : folded)[axis] = 1;
  const Ints strides = strides_of(op.shape(0));
  const auto offset = [&](std::size_t axis, std::int64_t index) { return index * strides[axis]; };
  const Offsets within = offsets_over(folded, offset);
  Elements elements;
  for (const std::int64_t base : offsets_over(kept, offset)) {
    Dim result = (*source)[base];
    for (std::size_t at = 1; at < within.size(); ++at) {
      const Dim next = (*source)[base + within[at]];
      result = is_exact(op, result) && is_exact(op, next) ? combine(op, result, next) : Dim();
    }
    elements.push_back(result);
  }
  op.set_elements(0, elements);
  return true;
}

// The one value of every result, given how many elements each one combines.
using Total = Dim (*)(Context&, Dim count);

Dim total_sum(Context& op, Dim count) {
  if (count.is(0)) return 0;
  const Summary summary = summary_of(op, 0);
  return summary.is_fill() ? summary.first * count : Dim();
}

Dim total_product(Context& /*op*/, Dim count) { return count.is(0) ? Dim(1) : Dim(); }

template <Dim Extremes::* kExtreme>
Dim total_extreme(Context& op, Dim count) {
  const Summary summary = summary_of(op, 0);
  const bool sees_it = summary.is_fill() || count.is(op.count(0));
  return sees_it && op.proves(count >= 1) ? summary.extremes.*kExtreme : Dim();
}

template <Combine kCombine, Total kTotal>
void reduce_with(Context& op) {
  const std::optional<AxisFlags> is_reduced = reduce_listed_axes(op);
  if (!is_reduced || op.input(0).content == nullptr || fold_elements(op, *is_reduced, kCombine)) return;
  Dim count = 1;
  for (std::size_t axis = 0; axis < is_reduced->size(); ++axis) {
    if ((*is_reduced)[axis]) count = count * op.shape(0)[axis];
  }
  op.set_content(0, ramp(op, kTotal(op, count), 0));
}

void arg_extreme(Context& op) {
  if (!op.has_rank(0)) return;
  AxisFlags is_reduced(op.rank(0), false);
  if (!is_reduced.empty()) is_reduced[op.axis(op.int_attribute("axis", 0), op.rank(0))] = true;
  set_reduced(op, is_reduced);
}

void cumulative(Context& op) {
  same_shape(op);
  op.require_rank(0, 1);
  op.require(op.count(1) == 1, "the axis must be a single number", Axis::whole(1));
  if (const std::optional<std::int64_t> axis = op.constant(1); axis && op.has_rank(0)) op.axis(*axis, op.rank(0));
}

void cumulative_sum(Context& op) {
  cumulative(op);
  if (op.input(0).content == nullptr || !op.has_rank(0) || !is_index_type(op.element_type(0))) return;
  const std::optional<std::int64_t> named_axis = op.constant(1);
  if (!named_axis || op.flag("reverse")) return;
  const std::size_t axis = op.axis(*named_axis, op.rank(0));
  const bool is_exclusive = op.flag("exclusive");
  const bool is_list = runs_along(op.shape(0), axis);
  if (const Summary summary = summary_of(op, 0); summary.is_fill()) {
    const Dim step = summary.first;
    const Dim first = is_exclusive ? 0 : step;
    if (is_list) return op.set_content(0, ramp(op, first, step));
    if (op.proves(step >= 0)) op.set_content(0, between(op, {first, first + (op.shape(0)[axis] - 1) * step}));
  } else if (is_list) {
    Dim total = 0;
    map_elements(op, [&](Dim element) {
      const Dim before = total;
      total = sum_of(op, total, element);
      return is_exclusive ? before : total;
    });
  }
}

void log_cumulative(Context& op) {
  same_shape(op);
  op.axis(op.int_attribute("axis", 0), op.rank(0));
}

constexpr auto kSum = reduce_with<sum_of, total_sum>;
constexpr auto kProduct = reduce_with<product_of, total_product>;
constexpr auto kMin = reduce_with<lesser_of, total_extreme<&Extremes::least>>;
constexpr auto kMax = reduce_with<greater_of, total_extreme<&Extremes::greatest>>;

constexpr Rule kRules[] = {
    {"ReduceSum", 1, "T -> T", kSum},
    {"ReduceSum", 13, "T, int64? -> T", kSum},
    {"ReduceProd", 1, "T -> T", kProduct},
    {"ReduceProd", 18, "T, int64? -> T", kProduct},
    {"ReduceMin", 1, "T -> T", kMin},
    {"ReduceMin", 18, "T, int64? -> T", kMin},
    {"ReduceMax", 1, "T -> T", kMax},
    {"ReduceMax", 18, "T, int64? -> T", kMax},
    {"ReduceMean", 1, "T -> T", reduce},
    {"ReduceMean", 18, "T, int64? -> T", reduce},
    {"ReduceL1", 1, "T -> T", reduce},
    {"ReduceL1", 18, "T, int64? -> T", reduce},
    {"ReduceL2", 1, "T -> T", reduce},
    {"ReduceL2", 18, "T, int64? -> T", reduce},
    {"ReduceLogSum", 1, "T -> T", reduce},
    {"ReduceLogSum", 18, "T, int64? -> T", reduce},
    {"ReduceLogSumExp", 1, "T -> T", reduce},
    {"ReduceLogSumExp", 18, "T, int64? -> T", reduce},
    {"ReduceSumSquare", 1, "T -> T", reduce},
    {"ReduceSumSquare", 18, "T, int64? -> T", reduce},
    {"ArgMax", 1, "T -> int64", arg_extreme},
    {"ArgMin", 1, "T -> int64", arg_extreme},
    {"CumSum", 11, "T, I -> T", cumulative_sum},
    {"CumProd", 26, "T, I -> T", cumulative},
    {"LogCumSumExp", 29, "F -> F", log_cumulative},
};

}  // namespace

void reduce_by_attribute(Context& op) { reduce_axes(op, op.ints("axes")); }

std::span<const Rule> reduction_rules() { return kRules; }

}  // namespace trueshape::ops
