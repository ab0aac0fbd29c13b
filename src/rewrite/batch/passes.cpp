#include "rewrite/batch/passes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "batch/tracking.hpp"
#include "report/batch.hpp"
#include "report/type_text.hpp"
#include "rewrite/batch/growth.hpp"
#include "rewrite/batch/removal.hpp"
#include "rewrite/coverage.hpp"
#include "rewrite/passes.hpp"
#include "support/text.hpp"
#include "wire/types.hpp"

namespace trueshape::rewrite {
namespace {

using batch::BatchInputs;
using batch::InputAxis;
using batch::Tracking;
using sym::Dim;

constexpr std::string_view kBatchName = "batch";
constexpr ChangeKind kUnchanged = {"batch-unknown", "outputs that keep their shape, as no batch axis is known in them"};
constexpr ChangeKind kDynamic = {"batch-dynamic", "inputs and outputs with any number of samples"};

ir::DeclaredType declared_type(const Draft& draft, ir::ValueId input) {
  return wire::decode_type(draft.model.values[input].declared);
}

Size as_size(const ir::DeclaredDim& dim) { return dim.value >= 0 ? Size(dim.value) : Size(); }

void resize_batch(Draft& draft, const BatchInputs& batch, const Size& size) {
  for (const auto [input, axis] : batch.axes) {
    ShapeOption shape{std::string(draft.model.values[input].name)};
    for (const ir::DeclaredDim& dim : declared_type(draft, input).dims) shape.sizes.push_back(as_size(dim));
    shape.sizes[axis] = size;
    draft.options.input_shapes.push_back(std::move(shape));
  }
  draft.refresh();
  const std::ptrdiff_t earlier = std::ssize(draft.changes);
  pin(draft);
  // These shapes are a step on the way, and not what the inputs end up with.
  const auto is_shape = [](const Change& change) { return change.kind.code == "input-shape"; };
  draft.changes.erase(std::remove_if(draft.changes.begin() + earlier, draft.changes.end(), is_shape),
                      draft.changes.end());
}

// Inputs may have a name each for what the caller says is one batch.
void unify_batch(Draft& draft, const BatchInputs& batch) {
  const batch::Geometry geometry(draft.analysis(), batch::size_of(draft.analysis(), batch));
  const auto agrees = [&](const InputAxis& at) {
    return geometry.same(geometry.dims(at.input)[at.axis], geometry.size);
  };
  const auto is_open = [&](const InputAxis& at) { return geometry.dims(at.input)[at.axis].is_formula(); };
  if (std::ranges::all_of(batch.axes, agrees)) return;
  if (std::ranges::all_of(batch.axes, is_open)) return resize_batch(draft, batch, std::string(kBatchName));
  const ir::ValueId other = std::ranges::find_if_not(batch.axes, agrees)->input;
  throw Refusal("batch-conflict", fmt::format("the inputs {} and {} have batches of different sizes",
                                              in_quotes(draft.model.values[batch.axes[0].input].name),
                                              in_quotes(draft.model.values[other].name)));
}

void require_name_is_free(const Draft& draft, const BatchInputs& batch) {
  for (const ir::Declaration& input : draft.model.graphs[draft.model.main].inputs) {
    const ir::DeclaredType type = declared_type(draft, input.value);
    for (std::size_t axis = 0; axis < type.dims.size(); ++axis) {
      const auto is_here = [&](const InputAxis& at) { return at.input == input.value && at.axis == axis; };
      if (type.dims[axis].name != kBatchName || std::ranges::any_of(batch.axes, is_here)) continue;
      throw Refusal("name-taken", fmt::format("axis {} of the input {} is called batch, but is not the batch; "
                                              "--dim batch=NAME renames it",
                                              axis, in_quotes(draft.model.values[input.value].name)));
    }
  }
}

// The types of a body that inference has not followed in every run need not hold in every run.
void require_coverage(const Draft& draft) {
  const Coverage coverage(draft.analysis());
  for (ir::GraphId graph{0}; graph.index < draft.analysis().was_visited.size(); ++graph.index) {
    if (!draft.analysis().was_visited[graph.index] || coverage.covers(graph)) continue;
    throw Refusal("unknown-axes", draft.model, draft.model.graphs[graph].owner,
                  "not every run of a body or a function could be followed");
  }
}

Tracking track_or_refuse(const Draft& draft, const BatchInputs& batch, batch::Purpose purpose) {
  Tracking tracking = batch::track(draft.analysis(), batch, purpose);
  if (tracking.obstacles.empty()) return tracking;
  const batch::Obstacle& first = tracking.obstacles.front();
  throw Refusal(report::code_of(first), draft.model, first.node, report::reason_text(draft.model, first));
}

// Tracks the new model afresh, which must keep samples apart at every size, and have them where they were planned.
Tracking prove_dynamic(const Draft& draft, const BatchInputs& batch,
                       const std::vector<std::optional<std::size_t>>& axes) {
  Tracking tracking = track_or_refuse(draft, batch, batch::Purpose::Growing);
  const auto& outputs = draft.model.graphs[draft.model.main].outputs;
  bool holds = tracking.size.is_formula();
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const std::optional<batch::Place>& place = tracking.values[outputs[index].value].place;
    holds &= !axes[index] || (place && place->axis == *axes[index]);
  }
  if (!holds) throw Refusal("faulty-result", "the result is not proved to take any batch");
  return tracking;
}

// Returns the tracking that proves the result.
Tracking free_batch(Draft& draft, const BatchInputs& batch) {
  require_name_is_free(draft, batch);
  const Dim size = batch::size_of(draft.analysis(), batch);
  if (size.is_formula()) {
    resize_batch(draft, batch, std::string(kBatchName));
    return track_or_refuse(draft, batch, batch::Purpose::Report);
  }
  if (size.is(0)) throw Refusal("no-batch", "the batch is empty");
  // A named batch may be a number all the same, because a node requires it.
  resize_batch(draft, batch, size.value());
  fold(draft);
  require_coverage(draft);
  const Tracking tracking = track_or_refuse(draft, batch, batch::Purpose::Growing);
  std::vector<std::optional<std::size_t>> output_axes;
  for (const ir::Declaration& output : draft.model.graphs[draft.model.main].outputs) {
    const std::optional<batch::Place>& place = tracking.values[output.value].place;
    output_axes.push_back(place ? std::optional(place->axis) : std::nullopt);
  }
  grow_batch(draft, tracking, kBatchName);
  drop_dead_code(draft);
  return prove_dynamic(draft, batch, output_axes);
}

OptionalAxis own_axis(const batch::Carrier& carrier) {
  return carrier.place && carrier.place->is_whole_axis() ? std::optional(carrier.place->axis) : std::nullopt;
}

// For each value whose rank is known, the axis that a named batch has to itself, if any.
std::map<ir::ValueId, OptionalAxis> axes_of_named(const infer::Analysis& analysis, const BatchInputs& batch) {
  std::map<ir::ValueId, OptionalAxis> axes;
  if (!batch::size_of(analysis, batch).is_formula()) return axes;
  const Tracking tracking = batch::track(analysis, batch);
  const batch::Geometry geometry(analysis, tracking.size);
  const auto depends_on_batch = [&](Dim dim) {
    return std::ranges::count(sym::symbols_in(dim), sym::as_symbol(tracking.size)) > 0;
  };
  for (ir::ValueId value{0}; value.index < tracking.values.size(); ++value.index) {
    if (analysis.types[value].shape == nullptr) continue;
    const OptionalAxis tracked = own_axis(tracking.values[value]);
    const batch::Sizes dims = geometry.dims(value);
    const OptionalAxis axis = tracked ? tracked : geometry.axis_with_its_size(dims);
    // A size such as min(batch, 1000) is left to the batch of 1.
    const bool is_unclear = !tracking.values[value].place && std::ranges::any_of(dims, depends_on_batch);
    if (axis || !is_unclear) axes[value] = axis;
  }
  return axes;
}

// For a batch of 1. What showed while it had a name counts first.
BatchAxes axes_to_remove(Draft& draft, const BatchInputs& batch, const std::map<ir::ValueId, OptionalAxis>& named) {
  const infer::Analysis& analysis = draft.analysis();
  const Tracking tracking = batch::track(analysis, batch, batch::Purpose::Removing);
  const batch::Geometry geometry(analysis, 1);
  BatchAxes axes(tracking.values.size());
  for (ir::ValueId value{0}; value.index < axes.size(); ++value.index) {
    const auto known = named.find(value);
    const OptionalAxis axis = known != named.end() ? known->second : own_axis(tracking.values[value]);
    const batch::Sizes dims = geometry.dims(value);
    if (axis && analysis.types[value].is_tensor() && *axis < dims.size() && dims[*axis].is(1)) axes[value] = axis;
  }
  for (const ir::Declaration& output : draft.model.graphs[draft.model.main].outputs) {
    const batch::Carrier& carrier = tracking.values[output.value];
    if (!carrier.holds_samples || carrier.place || named.contains(output.value)) continue;
    draft.note(kUnchanged, printable(draft.model.values[output.value].name));
  }
  return axes;
}

}  // namespace

BatchInputs require_batch(const Draft& draft, std::span<const std::string> choices) {
  BatchInputs batch = batch::find_batch(draft.analysis(), choices);
  if (batch.axes.empty()) throw Refusal("no-batch", "no input has an axis that could be the batch");
  return batch;
}

void leave_batch_unpinned(Draft& draft, const BatchInputs& batch) {
  Options& options = draft.options;
  for (const InputAxis& at : batch.axes) {
    const ir::ValueId input = at.input;
    const std::size_t axis = at.axis;
    const ir::DeclaredType type = declared_type(draft, input);
    const ir::DeclaredDim own = axis < type.dims.size() ? type.dims[axis] : ir::DeclaredDim();
    for (ShapeOption& shape : options.input_shapes) {
      if (shape.input.empty() || shape.input == draft.model.values[input].name) shape.sizes[axis] = as_size(own);
    }
    std::erase_if(options.dims, [&](const DimOption& option) {
      const infer::InputDim* dim = draft.analysis().find_input_dim(option.name);
      return dim == draft.analysis().find_input_dim(own.name) ||
             (dim->input == input && static_cast<std::size_t>(dim->axis) == axis);
    });
  }
  draft.refresh();
}

void make_batch_dynamic(Draft& draft, const BatchInputs& batch) {
  unify_batch(draft, batch);
  const Tracking tracking = free_batch(draft, batch);
  const ir::Graph& main = draft.model.graphs[draft.model.main];
  for (const auto* interface : {&main.inputs, &main.outputs}) {
    for (const ir::Declaration& entry : *interface) {
      if (!tracking.values[entry.value].place) continue;
      draft.note(kDynamic, printable(draft.model.values[entry.value].name),
                 report::type_text(draft.analysis(), draft.analysis().types[entry.value]));
    }
  }
}

void remove_batch(Draft& draft, const BatchInputs& batch) {
  unify_batch(draft, batch);
  if (const Dim size = batch::size_of(draft.analysis(), batch); size.is_constant() && !size.is(1)) {
    free_batch(draft, batch);
  }
  const std::map<ir::ValueId, OptionalAxis> named = axes_of_named(draft.analysis(), batch);
  resize_batch(draft, batch, 1);
  fold(draft);
  require_coverage(draft);
  remove_axes(draft, axes_to_remove(draft, batch, named));
  drop_dead_code(draft);
}

}  // namespace trueshape::rewrite
