// Reading and writing elements at given indices. Where the indices follow from sizes, their range is a requirement.

#include "ops/tensor/indexing.hpp"

#include <utility>

#include "ops/tensor/elements.hpp"
#include "ops/tensor/families.hpp"
#include "ops/tensor/summary.hpp"

namespace trueshape::ops {
namespace {

// Indices may count from the back. They are not looked at if the input `unless_empty` has no elements.
void require_in_range(Context& op, const Extremes& indices, std::size_t axis, std::size_t unless_empty = 1) {
  constexpr Reason kInRange = {Code::IndexOutOfRange, "every index must lie within the axis that it selects from"};
  const Dim size = op.shape(0)[axis];
  for (const sym::Comparison& fits : {indices.greatest < size, indices.least >= -size}) {
    if (!fits.left.is_known() || !fits.right.is_known() || op.proves(fits)) continue;
    sym::Condition condition = fits || op.count(1) == 0;
    if (unless_empty != 1) condition.add(op.count(unless_empty) == 0);
    op.require(condition, kInRange, {0, axis}, Axis::whole(1));
  }
}

// The position that an index names along an axis of a fixed size, or -1.
std::int64_t position_of(Dim index, Dim size) {
  if (!index.is_constant()) return -1;
  return index.value() < 0 ? index.value() + size.value() : index.value();
}

bool gather_elements_at(Context& op, std::size_t axis) {
  const std::optional<DimSpan> indices = is_small(op.output(0)) ? op.elements(1) : std::nullopt;
  const std::optional<DimSpan> source = indices ? source_elements(op, 0) : std::nullopt;
  if (!source) return false;
  const DimSpan dims = op.shape(0);
  const std::int64_t inner = product(dims.subspan(axis + 1)).value();
  const std::int64_t outer = source->empty() ? 0 : product(dims.first(axis)).value();
  Elements elements;
  for (std::int64_t row = 0; row < outer && !indices->empty(); ++row) {
    for (const Dim index : *indices) {
      const std::int64_t position = position_of(index, dims[axis]);
      const std::int64_t start = (row * dims[axis].value() + position) * inner;
      for (std::int64_t at = 0; at < inner; ++at) elements.push_back(position < 0 ? Dim() : (*source)[start + at]);
    }
  }
  op.set_elements(0, elements);
  return true;
}

// What a table that is a ramp yields for the indices.
const Content* looked_up(Context& op, const Summary& indices) {
  const Summary table = summary_of(op, 0);

  const auto entry = [&](Dim index) { return table.first + index * table.step; };
  if (indices.is_fill() && op.proves(indices.first < 0)) return ramp(op, entry(indices.first + op.count(0)), 0);
  if (!op.proves(indices.extremes.least >= 0)) return nullptr;
  if (indices.is_ramp()) return ramp(op, entry(indices.first), indices.step * table.step);
  return op.proves(table.step > 0) ? between(op, {entry(indices.extremes.least), entry(indices.extremes.greatest)})
                                   : nullptr;
}

void gather_content(Context& op, std::size_t axis) {
  if (!has_content(op, 0) || gather_elements_at(op, axis)) return;
  const Content* content = partial_content(op);
  op.set_content(0, content == nullptr && runs_along(op.shape(0), axis) ? looked_up(op, summary_of(op, 1)) : content);
}

void gather(Context& op) {
  const std::int64_t axis = op.int_attribute("axis", 0);
  if (set_gathered(op, axis)) gather_content(op, op.axis(axis, op.rank(0)));
}

// GatherElements and ScatterElements index one axis, and run in step with the data along the others.
std::size_t require_elementwise_indices(Context& op, std::size_t unless_empty) {
  const std::size_t rank = op.rank(0);
  const std::size_t axis = op.axis(op.int_attribute("axis", 0), rank);
  const Dims indices = op.shape_of_rank(1, rank);
  for (std::size_t other = 0; other < rank; ++other) {
    if (other == axis) continue;
    op.require(indices[other] <= op.shape(0)[other], "the indices cannot be longer than the data on another axis",
               {1, other}, {0, other});
  }
  require_in_range(op, summary_of(op, 1).extremes, axis, unless_empty);
  return axis;
}

void gather_elements(Context& op) {
  op.set_output_like(0, 1);
  if (!op.has_rank(0)) return;
  const std::size_t axis = require_elementwise_indices(op, 1);
  if (!op.has_rank(1)) return op.set_output(0, op.shape_of_rank(1, op.rank(0)));
  if (op.rank(0) == 1) gather_content(op, axis);
}

// Writes into a short list, as graphs do to change one size of a shape.
void scatter_into_list(Context& op) {
  if (op.rank(0) != 1 || !is_small(op.input(0)) || op.text("reduction", "none") != "none") return;
  const std::optional<DimSpan> list = op.elements(0);
  const std::optional<Ints> indices = list ? op.constants(1) : std::nullopt;
  const std::optional<DimSpan> updates = indices ? op.elements(2) : std::nullopt;
  if (!updates || updates->size() != indices->size()) return;
  Elements elements(*list);
  SmallVector<bool, 16> is_written(elements.size(), false);
  for (std::size_t at = 0; at < indices->size(); ++at) {
    const auto position = static_cast<std::size_t>(position_of((*indices)[at], elements.size()));
    if (position >= elements.size()) return;
    // Which of two updates to one place wins is not defined.
    elements[position] = is_written[position] ? Dim() : (*updates)[at];
    is_written[position] = true;
  }
  op.set_elements(0, elements);
}

void scatter_elements(Context& op) {
  same_shape(op);
  if (op.has_rank(1)) op.require_shape(2, Dims(op.shape(1)), "there must be one update for each index");
  if (!op.has_rank(0)) return;
  require_elementwise_indices(op, 0);
  scatter_into_list(op);
}

// The shape of what the coordinates in the second input select. Nothing if their number is not known.
std::optional<Dims> selected_by_coordinates(Context& op, std::size_t batch_axes, std::size_t unless_empty) {
  op.require_rank(0, batch_axes + 1);
  op.require_rank(1, batch_axes + 1);
  if (!op.has_rank(0) || !op.has_rank(1)) return std::nullopt;
  const Dim depth = op.shape(1).back();
  op.require(depth <= op.rank(0) - batch_axes, {Code::InvalidRank, "there cannot be more coordinates than axes"},
             {1, -1}, Axis::whole(0));
  if (!depth.is_constant()) return std::nullopt;
  for (std::size_t column = 0; column < depth.bits(); ++column) {
    require_in_range(op, column_extremes(op, 1, column), batch_axes + column, unless_empty);
  }
  Dims dims(op.shape(1).first(op.rank(1) - 1));
  dims.append(op.shape(0).subspan(batch_axes + depth.bits()));
  return dims;
}

void scatter_nd(Context& op) {
  same_shape(op);
  const std::optional<Dims> selected = selected_by_coordinates(op, 0, 0);
  if (!selected) return;
  op.require_shape(2, *selected, "the updates must have the shape of what the indices select");
  if (op.shape(1).back().is(1)) scatter_into_list(op);
}

void tensor_scatter(Context& op) {
  same_shape(op);
  Dims dims(op.shape(0));
  const std::size_t axis = op.axis(op.int_attribute("axis", -2), dims.size());
  if (axis == 0) op.fail(Code::InvalidAttribute, "the sequence axis cannot be the batch axis");
  const Dim capacity = std::exchange(dims[axis], Dim::unknown());
  op.require_shape(1, dims, "the update must match the cache on every axis but the sequence");
  op.require(op.dim(1, static_cast<std::int64_t>(axis)) <= capacity, "the update must fit the cache", {1, axis},
             {0, axis});
  op.require_shape(2, {dims[0]}, "there must be one write index for each sample");
}

constexpr Rule kRules[] = {
    {"Gather", 1, "T, I -> T", gather},
    {"GatherElements", 11, "T, I -> T", gather_elements},
    {"GatherND", 11, "T, int64 -> T", gather_nd},
    {"GatherND", 29, "T, I -> T", gather_nd},
    {"Scatter", 9, "T, I, T -> T", scatter_elements},
    {"ScatterElements", 11, "T, I, T -> T", scatter_elements},
    {"ScatterND", 11, "T, int64, T -> T", scatter_nd},
    {"ScatterND", 29, "T, I, T -> T", scatter_nd},
    {"TensorScatter", 24, "T, T, int64? -> T", tensor_scatter},
};

}  // namespace

bool set_gathered(Context& op, std::int64_t axis, bool checks_range) {
  if (!op.has_rank(0) || !op.has_rank(1)) return false;
  const DimSpan data = op.shape(0);
  const std::size_t position = op.axis(axis, data.size());
  if (checks_range && op.input(1).content != nullptr) require_in_range(op, summary_of(op, 1).extremes, position);
  if (data.size() == 1) {
    op.set_output_like(0, 1);
    return true;
  }
  Dims dims(data.first(position));
  dims.append(op.shape(1));
  dims.append(data.subspan(position + 1));
  op.set_output(0, dims);
  return true;
}

void gather_nd(Context& op) {
  const std::int64_t batch_axes = op.int_attribute("batch_dims", 0);
  if (batch_axes < 0) op.fail(Code::InvalidAttribute, "batch_dims cannot be negative");
  // ONNX Runtime does not ask that the batch axes agree, and returns early for empty data.
  const std::optional<Dims> dims = selected_by_coordinates(op, batch_axes, 0);
  if (!dims) return;
  op.set_output(0, *dims);
  if (op.rank(0) == 1 && op.shape(1).back().is(1)) gather_content(op, 0);
}

std::span<const Rule> indexing_rules() { return kRules; }

}  // namespace trueshape::ops
