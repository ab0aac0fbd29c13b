// The axes of operators that pick, place or resample elements.

#include <algorithm>

#include "ops/axes/labeller.hpp"

namespace trueshape::ops {
namespace {

using Role = Parameter::Role;

// Where the list is left out, it stands for the first `count` axes.
Parameter axes_or_first(Labeller& op, std::size_t input, std::int64_t since, std::size_t count) {
  Parameter axes = op.axes("axes", input, since, op.rank(0));
  for (std::size_t axis = 0; axes.is_implied && axis < count; ++axis) {
    axes.numbers.push_back(static_cast<std::int64_t>(axis));
    axes.labels.push_back(static_cast<Label>(axis));
  }
  return axes;
}

// They may be formulas. None where they are not known.
std::vector<sym::Dim> entries_of(const Labeller& op, const Parameter& list) {
  return op.elements(list.input).value_or(std::vector<sym::Dim>(list.numbers.begin(), list.numbers.end()));
}

void slice(Labeller& op) {
  constexpr std::int64_t kInputsSince = 10;
  op.flow.kind = Flow::Kind::Slicing;
  std::vector<Parameter> lists = {op.list(Role::PerAxis, "starts", 1, kInputsSince),
                                  op.list(Role::PerAxis, "ends", 2, kInputsSince)};
  if (op.has_input(4)) lists.push_back(op.list(Role::PerAxis, {}, 4, kInputsSince));
  const sym::Dim count = op.opset() < kInputsSince ? lists[0].numbers.size() : op.dim(1, 0);
  if (!count.is_constant() || count.bits() > op.rank(0)) Labeller::give_up();
  const Parameter axes = axes_or_first(op, 3, kInputsSince, count.bits());
  const std::vector<sym::Dim> starts = entries_of(op, lists[0]);

  for (std::size_t axis = 0; axis < op.rank(0); ++axis) {
    const std::optional<std::size_t> entry = axis_of(axes.labels, static_cast<Label>(axis));
    const Numbers& steps = lists.back().numbers;
    const bool is_forward = !entry || !op.has_input(4) || (*entry < steps.size() && steps[*entry] == 1);
    if (!entry || (is_forward && op.keeps_size(axis))) op.pass(axis);
    const sym::Dim start = entry && is_forward && *entry < starts.size() ? starts[*entry] : sym::Dim();
    op.flow.starts.push_back(start.is_constant() && start.value() < 0 ? op.dim(0, axis) + start : start);
  }
  for (Parameter& list : lists) list.labels = axes.labels;
  op.flow.parameters = lists;
  op.flow.parameters.push_back(axes);
}

void pad(Labeller& op) {
  const Parameter axes = axes_or_first(op, 3, 0, op.rank(0));
  Parameter pads = op.list(Role::PerAxis, "pads", 1, 11);
  const std::vector<sym::Dim> amounts = entries_of(op, pads);
  const std::size_t count = axes.labels.size();
  if (amounts.size() != 2 * count) Labeller::give_up();
  for (std::size_t axis = 0; axis < op.rank(0); ++axis) {
    const std::optional<std::size_t> entry = axis_of(axes.labels, static_cast<Label>(axis));
    if (!entry || (amounts[*entry].is(0) && amounts[*entry + count].is(0))) op.pass(axis);
  }
  pads.labels = axes.labels;
  pads.labels.insert(pads.labels.end(), axes.labels.begin(), axes.labels.end());
  op.flow.parameters.push_back(pads);
  if (!axes.is_implied) op.flow.parameters.push_back(axes);
}

// Runtimes interpolate tensors of a few ranks only, so the batch's axis stays.
void resize(Labeller& op) {
  op.flow.required = kEveryLabel;
  const Parameter axes = axes_or_first(op, 0, INT64_MAX, op.rank(0));
  const bool has_sizes = op.has_input(3) && !op.dim(3, 0).is(0);
  const std::optional<std::vector<double>> scales = op.reals(op.opset() < 11 ? 1 : 2, axes.labels.size());
  // In the other modes, even an axis that keeps its size may be resampled.
  const bool is_plain = !op.text("coordinate_transformation_mode", {}).starts_with("tf_crop") &&
                        op.text("keep_aspect_ratio_policy", "stretch") == "stretch";
  for (std::size_t axis = 0; axis < std::min<std::size_t>(op.rank(0), 2); ++axis) {
    const std::optional<std::size_t> entry = axis_of(axes.labels, static_cast<Label>(axis));
    if (!entry || (is_plain && op.keeps_size(axis) && (has_sizes || (scales && (*scales)[*entry] == 1)))) op.pass(axis);
  }
  if (!has_sizes || !is_plain) return;
  op.flow.parameters.push_back({.role = Role::Sizes, .input = 3, .numbers = {axes.labels.begin(), axes.labels.end()}});
}

// The output has the axes of the indices in place of `gathered`.
void look_up(Labeller& op, std::size_t gathered) {
  const std::size_t rank = op.rank(1);
  for (std::size_t axis = 0; axis < op.rank(0); ++axis) {
    if (axis != gathered) op.label_input(0, axis, axis < gathered ? axis : axis + rank - 1);
  }
  for (std::size_t axis = 0; axis < rank; ++axis) op.label_input(1, axis, gathered + axis);
  for (std::size_t axis = 0; axis < op.output_rank(); ++axis) op.pass(axis, 0);
}

void gather(Labeller& op) {
  op.flow.kind = Flow::Kind::Gathering;
  op.flow.index_axis = op.axis_attribute("axis", 0);
  op.flow.index_rank = op.rank(1);
  look_up(op, op.flow.index_axis);
}

void gather_quantized(Labeller& op) {
  const std::size_t gathered = Labeller::position(op.integer("gather_axis", 0), op.rank(0));
  for (std::size_t axis = 0; axis < op.rank(1); ++axis) {
    op.label_input(1, axis, axis);
    op.label_output(0, gathered + axis, axis);
  }
}

// Along an axis on which the indices are shorter than the data, they reach only a part of it.
void by_elements(Labeller& op) {
  const std::size_t indexed = op.axis_attribute("axis", 0);
  for (std::size_t axis = 0; axis < op.rank(0); ++axis) {
    if (axis != indexed && op.same(op.dim(0, axis), op.dim(1, axis))) op.pass(axis, op.input_count());
  }
}

// How many axes of the data one row of the indices names.
std::size_t index_depth(const Labeller& op) {
  const sym::Dim depth = op.dim(1, op.rank(1) - 1);
  if (!depth.is_constant() || depth.bits() > op.rank(0)) Labeller::give_up();
  return depth.bits();
}

void gather_nd(Labeller& op) {
  const std::size_t shared = op.axis_attribute("batch_dims", 0);
  const std::size_t indexed_end = shared + index_depth(op);
  const std::size_t rows = op.rank(1) - 1;
  for (std::size_t axis = 0; axis < rows; ++axis) op.label_input(1, axis, axis);
  for (std::size_t axis = 0; axis < shared; ++axis) op.label_input(0, axis, axis);
  for (std::size_t axis = indexed_end; axis < op.rank(0); ++axis) op.label_input(0, axis, rows + axis - indexed_end);
  for (std::size_t axis = 0; axis < op.output_rank(); ++axis) op.pass(axis, 0);
  if (shared > 0) return;
  op.flow.kind = Flow::Kind::Gathering;
  op.flow.index_rank = rows;
}

void scatter_nd(Labeller& op) {
  op.flow.kind = Flow::Kind::Scattering;
  const std::size_t depth = index_depth(op);
  op.flow.index_rank = op.rank(1) - 1;
  for (std::size_t axis = depth; axis < op.rank(0); ++axis) {
    op.pass(axis);
    op.label_input(2, op.rank(1) - 1 + axis - depth, axis);
  }
  // A first axis of size 1 can go with its coordinate, and so can that of the rows.
  if (depth < 2 || op.flow.index_rank == 0 || !op.dim(0, 0).is(1) || !op.dim(1, 0).is(1)) return;
  op.pass(0, 3);
  op.flow.mixed = 1;
  Parameter coordinates{.role = Role::PerAxis, .input = 1, .labels = Labels(depth, kNoLabel)};
  coordinates.labels[0] = 0;
  coordinates.entry_axis = op.flow.index_rank - 1;
  op.flow.parameters.push_back(coordinates);
}

void one_hot(Labeller& op) {
  const std::int64_t given = op.integer("axis", -1);
  const std::size_t added = Labeller::position(given, op.output_rank());
  for (std::size_t axis = 0; axis < op.rank(0); ++axis) {
    op.label_input(0, axis, axis);
    op.label_output(0, axis < added ? axis : axis + 1, axis);
  }
  if (op.rank(0) == 1) op.require(0);
  op.flow.parameters.push_back(
      {.role = Role::NewAxes, .attribute = "axis", .numbers = {given}, .labels = {kNoLabel}, .is_list = false});
}

void compress(Labeller& op) {
  if (op.attribute("axis") != nullptr) op.pass_all_but(op.axis_attribute("axis", 0));
}

void reverse_sequence(Labeller& op) {
  const std::size_t axis = Labeller::position(op.integer("batch_axis", 1), op.rank(0));
  op.pass(axis);
  op.label_input(1, 0, axis);
  op.require(axis);
}

constexpr Description kDescriptions[] = {
    {"Slice", slice},
    {"Pad", pad},
    {"Resize Upsample", resize},
    {"Gather", gather},
    {"ms.GatherBlockQuantized", gather_quantized},
    {"GatherElements Scatter ScatterElements", by_elements},
    {"GatherND", gather_nd},
    {"ScatterND", scatter_nd},
    {"OneHot", one_hot},
    {"Compress", compress},
    {"ReverseSequence", reverse_sequence},
};

}  // namespace

std::span<const Description> indexing_descriptions() { return kDescriptions; }

}  // namespace trueshape::ops
