#include "rewrite/batch/growth.hpp"

#include <algorithm>

#include "rewrite/batch/parameters.hpp"
#include "support/text.hpp"
#include "wire/types.hpp"

namespace trueshape::rewrite {
namespace {

using batch::Place;
using batch::Route;
using batch::Step;
using ops::Flow;
using Manner = Route::Manner;

constexpr ChangeKind kResized = {"batch-sizes", "nodes whose sizes now follow the batch"};
constexpr ChangeKind kRepeated = {"batch-repeated", "tensors repeated for each sample"};
constexpr ChangeKind kMoved = {"batch-moved", "nodes around which the batch is moved"};

// A value that has a batch of any size, with its dims for one sample.
struct Batched {
  ir::ValueId value;
  Sizes sample;
  Place place;
};

// The batch as a new first axis, or a new last one.
Batched in_front(Sizes sample) {
  sample.insert(sample.begin(), 1);
  return {{}, sample, {0}};
}

Batched behind(Sizes sample) {
  sample.emplace_back(1);
  return {{}, sample, {sample.size() - 1}};
}

class Grower {
 public:
  Grower(Draft& draft, const batch::Tracking& tracking, std::string_view name)
      : draft_(draft),
        model_(draft.model),
        tracking_(tracking),
        geometry_(draft.analysis(), tracking.size),
        name_(name),
        batch_(draft.analysis().add_symbol(sym::SymbolKind::Input, {}, name)),
        builders_(draft),
        sizes_(draft) {
    draft.analysis().main.facts.assume(batch_ >= 1);
  }

  void run() {
    for (const ir::Declaration& input : model_.graphs[model_.main].inputs) offer_sizes(input.value);
    for (std::size_t index = 0; index < tracking_.steps.size(); ++index) {
      step_ = &tracking_.steps[index];
      if (!step_->never_runs) rewrite(tracking_.routes[index]);
    }
    for (ir::ValueId value{0}; value.index < tracking_.values.size(); ++value.index) restate_declaration(value);
  }

 private:
  bool holds_samples(ir::ValueId value) const { return value && tracking_.values[value].holds_samples; }
  Builder& builder() { return builders_.at(*step_); }

  Batched batched(ir::ValueId value, const Place& place) const {
    Sizes sample = geometry_.dims(value);
    sample[place.axis] = place.outer * place.inner;
    return {value, sample, place};
  }

  Sizes dims_of(const Batched& tensor) const {
    Sizes dims = tensor.sample;
    dims[tensor.place.axis] = dims[tensor.place.axis] * batch_;
    return dims;
  }

  void offer_sizes(ir::ValueId value) {
    const std::optional<Place>& place = tracking_.values[value].place;
    sizes_.offer(value, place ? dims_of(batched(value, *place)) : geometry_.dims(value));
  }

  void restate_declaration(ir::ValueId id) {
    const std::optional<Place>& place = tracking_.values[id].place;
    ir::Value& value = model_.values[id];
    if (!place || value.declared.empty()) return;
    ir::DeclaredType type = wire::decode_type(value.declared);
    if (place->axis >= type.dims.size()) return;
    ir::DeclaredDim& dim = type.dims[place->axis];
    dim = {.name = place->is_whole_axis() ? name_ : std::string_view(), .denotation = dim.denotation};
    value.declared = wire::encode_type(type, model_.arena);
  }

  [[noreturn]] void refuse_sizes() const {
    throw Refusal("sizes-from-data", model_, step_->node, "its sizes are only known at run time");
  }

  ir::ValueId needed(ir::ValueId made) const {
    if (!made) refuse_sizes();
    return made;
  }

  void rewrite(const std::optional<Route>& route) {
    for (const batch::Port& port : step_->inputs) {
      if (port.value && port.index != batch::Port::kImplicit) offer_sizes(port.value);
    }
    if (step_->flow.kind == Flow::Kind::Measuring) return measure();
    if (!route) return;
    if (route->manner == Manner::Along) return pass_along(*route);
    if (route->manner == Manner::Stacked) return cut(*route);
    if (route->manner == Manner::Indexed) return index(*route);
    const Batched output = batched(step_->outputs[0], *route->outputs[0]);
    const ir::ValueId input = step_->inputs[0].value;
    const auto [moved, dims] = move(batched(input, *route->inputs[0]), output);
    builder().turn_into(step_->node, "Reshape", {moved, needed(sizes_.target(builder(), dims, dims_of(output)))});
    draft_.note(moved == input ? kResized : kMoved, label_of(model_, step_->node));
  }

  // What is computed from a shape goes on seeing the batch that the model had.
  void measure() {
    const ir::ValueId input = step_->inputs[0].value;
    if (holds_samples(input) && !sizes_.restate(builder(), step_->node, geometry_.dims(input))) refuse_sizes();
  }

  void pass_along(const Route& route) {
    for (std::size_t index = 0; index < step_->inputs.size(); ++index) {
      const batch::Port& port = step_->inputs[index];
      if (holds_samples(port.value) || !route.inputs[index]) continue;
      Builder& builder = builders_.at(*step_, port);
      const Place& place = *route.inputs[index];
      const bool broadcasts = step_->flow.broadcasts[index] && place.is_whole_axis();
      builder.connect(step_->node, port,
                      broadcasts ? first_sample(builder, port.value, place) : repeated(builder, port.value, place));
    }
    if (step_->hands_over) return;
    const Sizes dims = route.outputs[0] ? dims_of(batched(step_->outputs[0], *route.outputs[0])) : Sizes();
    const auto lists = new_sizes(sizes_, builder(), step_->flow, dims, std::nullopt);
    if (!lists) refuse_sizes();
    for (const auto& [input, list] : *lists) draft_.editor.set_input(step_->node, input, list);
    if (!lists->empty()) draft_.note(kResized, label_of(model_, step_->node));
    restate_axes(draft_, builder(), *step_, route.label, Fate::AxisGrows);
  }

  // A Concat has no sizes to change, but a Split or a Slice has.
  void cut(const Route& route) {
    if (step_->flow.joins_inputs) return;
    const Place& place = *route.inputs[0];
    Sizes parts;
    for (const std::optional<Place>& part : route.outputs) {
      parts.push_back(part ? part->outer * batch_ * part->inner : Dim());
    }
    draft_.note(kResized, label_of(model_, step_->node));
    if (step_->flow.kind == Flow::Kind::Joining) return split_into(parts);

    builder().require_opset(10, "a Slice with computed bounds");
    const Dim start = geometry_.quotient(step_->flow.starts[place.axis], tracking_.size) * batch_;
    const ir::ValueId input = step_->inputs[0].value;
    const Values inputs = {input, needed(sizes_.list(builder(), {start})),
                           needed(sizes_.list(builder(), {start + parts[0]})),
                           builder().list({static_cast<std::int64_t>(place.axis)})};
    draft_.editor.set_input(step_->node, 0, builder().add("Slice", inputs, builder().stem(input, "_part")));
    restate_axes(draft_, builder(), *step_, static_cast<ops::Label>(place.axis), Fate::AxisGrows);
  }

  void split_into(const Sizes& parts) {
    constexpr std::int64_t kSizesAreInputSince = 13;
    const bool are_equal = std::ranges::all_of(parts, [&](Dim part) { return part.is(parts[0]); });
    if (are_equal && builder().opset() < kSizesAreInputSince) return draft_.editor.drop_attribute(step_->node, "split");
    builder().require_opset(kSizesAreInputSince, "a Split into computed sizes");
    draft_.editor.drop_attribute(step_->node, "num_outputs");
    draft_.editor.set_input(step_->node, 1, needed(sizes_.list(builder(), parts)));
  }

  ir::ValueId reshaped(Builder& builder, ir::ValueId value, const Sizes& from, const Sizes& to) {
    if (std::ranges::equal(from, to, [&](Dim one, Dim other) { return geometry_.same(one, other); })) return value;
    return builder.add("Reshape", {value, needed(sizes_.target(builder, from, to))}, "regrouped");
  }

  // The batch on an axis of its own, in the middle.
  static Sizes around(const Batched& tensor, Dim batch) {
    return {count_outside(tensor.sample, tensor.place), batch, count_inside(tensor.sample, tensor.place)};
  }

  // Of a value that comes from no sample, but has a slice for each.
  ir::ValueId first_sample(Builder& builder, ir::ValueId value, const Place& place) {
    if (tracking_.size.is(1)) return value;
    const std::string stem = builder.stem(value, "_sample");
    if (place.is_whole_axis()) return builder.gather(value, {0}, place.axis, stem);
    const Batched tensor = batched(value, place);
    const ir::ValueId apart = reshaped(builder, value, geometry_.dims(value), around(tensor, tracking_.size));
    return reshaped(builder, builder.gather(apart, {0}, 1, stem), around(tensor, 1), tensor.sample);
  }

  ir::ValueId repeated(Builder& builder, ir::ValueId value, const Place& place) {
    ir::ValueId& made = repeated_[{builder.graph(), value, place.axis, place.inner.bits()}];
    if (made) return made;
    draft_.note(kRepeated, printable(model_.values[value].name), "axis " + std::to_string(place.axis));
    const Batched tensor = batched(value, place);
    const std::string stem = builder.stem(value, "_batched");
    const ir::ValueId sample = first_sample(builder, value, place);
    if (place.is_whole_axis()) {
      Sizes sizes(tensor.sample.size(), 1);
      sizes[place.axis] = batch_;
      return made = builder.add("Expand", {sample, needed(sizes_.list(builder, sizes))}, stem);
    }
    const ir::ValueId apart = reshaped(builder, sample, tensor.sample, around(tensor, 1));
    const ir::ValueId many = builder.add("Expand", {apart, needed(sizes_.list(builder, {1, batch_, 1}))}, stem);
    return made = reshaped(builder, many, around(tensor, batch_), dims_of(tensor));
  }

  // The elements of `from` in the order that `to` has, and their dims.
  std::pair<ir::ValueId, Sizes> move(const Batched& from, const Batched& to) {
    ir::ValueId value = from.value;
    Sizes dims = dims_of(from);
    const Sizes source = around(from, batch_);
    const Sizes target = around(to, batch_);
    if (geometry_.same(source[0], target[0])) return {value, dims};
    const auto swap_first_two = [&](const Sizes& three) {
      const ir::Attribute order = draft_.editor.ints_attribute("perm", Numbers{1, 0, 2});
      value = builder().add("Transpose", {reshaped(builder(), value, dims, three)}, "moved", order);
      dims = {three[1], three[0], three[2]};
    };
    if (!source[0].is(1)) swap_first_two(source);
    if (!target[0].is(1)) swap_first_two({batch_, target[0], target[2]});
    return {value, dims};
  }

  ir::ValueId moved_to(const Batched& from, const Batched& to) {
    const auto [value, dims] = move(from, to);
    return reshaped(builder(), value, dims, dims_of(to));
  }

  Batched operand(const Route& route, std::size_t input) {
    const ir::ValueId value = step_->inputs[input].value;
    Batched tensor = batched(value, *route.inputs[input]);
    if (!holds_samples(value)) tensor.value = repeated(builder(), value, tensor.place);
    return tensor;
  }

  // The node indexes one sample's data, and the batch rides along on an axis that it does not index.
  void index(const Route& route) {
    const Batched output = batched(step_->outputs[0], *route.outputs[0]);
    const ir::ValueId indices = step_->inputs[1].value;
    draft_.note(kMoved, label_of(model_, step_->node));
    Batched result = holds_samples(indices) ? index_by_own(route) : index_by_shared(route);
    result.value = draft_.editor.add_value(builder().graph(), builder().stem(output.value, "_indexed"));
    draft_.editor.set_outputs(step_->node, {&result.value, 1});
    const auto [moved, dims] = move(result, output);
    const Values inputs = {moved, needed(sizes_.target(builder(), dims, dims_of(output)))};
    draft_.editor.add_node(builder().graph(), draft_.editor.operator_named("Reshape"), inputs, {&output.value, 1});
  }

  // These two return the dims in which the node then yields its output.
  Batched index_by_shared(const Route& route) {
    wire::Editor& editor = draft_.editor;
    editor.set_input(step_->node, 1, first_sample(builder(), step_->inputs[1].value, *route.inputs[1]));
    for (std::size_t input = 0; input < step_->inputs.size(); input += 2) {
      const Batched tensor = operand(route, input);
      editor.set_input(step_->node, input, moved_to(tensor, behind(tensor.sample)));
    }
    if (is_standard(model_, step_->node, "Gather")) {
      editor.set_attribute(step_->node,
                           editor.int_attribute("axis", static_cast<std::int64_t>(step_->flow.index_axis)));
    }
    return behind(batched(step_->outputs[0], *route.outputs[0]).sample);
  }

  // The data becomes [batch, before, indexed, after], of which the node indexes the third axis, element by element.
  Batched index_by_own(const Route& route) {
    builder().require_opset(11, "GatherElements or ScatterElements");
    const Flow& flow = step_->flow;
    const Batched data = operand(route, 0);
    const Batched indices = operand(route, 1);
    const Dim depth = indices.sample.size() > flow.index_rank ? indices.sample.back() : 1;
    const infer::DimSpan dims = data.sample;
    const infer::DimSpan indexed = dims.subspan(flow.index_axis, depth.bits());
    const Dim before = infer::product(dims.first(flow.index_axis));
    const Dim after = infer::product(dims.subspan(flow.index_axis + indexed.size()));
    const Dim rows = infer::product(infer::DimSpan(indices.sample).first(flow.index_rank));
    const Batched whole = in_front({before, infer::product(indexed), after});
    const Batched picked = in_front({before, rows, after});

    const ir::ValueId positions = flattened(moved_to(indices, in_front({1, rows, depth})), indexed);
    const ir::ValueId spread = needed(sizes_.list(builder(), {1, before, 1, after}));
    Values inputs = {moved_to(data, whole), builder().add("Expand", {positions, spread}, "positions")};
    const bool scatters = flow.kind == Flow::Kind::Scattering;
    if (scatters) inputs.push_back(moved_to(operand(route, 2), picked));
    draft_.editor.set_operator(step_->node,
                               draft_.editor.operator_named(scatters ? "ScatterElements" : "GatherElements"));
    draft_.editor.set_inputs(step_->node, inputs);
    draft_.editor.drop_attribute(step_->node, "batch_dims");
    draft_.editor.set_attribute(step_->node, draft_.editor.int_attribute("axis", 2));
    return scatters ? whole : picked;
  }

  // Turns the coordinates along the last of four axes into one position, in row-major order.
  ir::ValueId flattened(ir::ValueId coordinates, infer::DimSpan dims) {
    if (dims.size() == 1) return coordinates;
    ir::ValueId position;
    for (std::size_t column = 0; column < dims.size(); ++column) {
      const ir::ValueId size = needed(sizes_.list(builder(), {dims[column]}));
      const ir::ValueId given = builder().gather(coordinates, {static_cast<std::int64_t>(column)}, 3, "coordinate");
      const ir::ValueId from_start = builder().add("Mod", {given, size}, "coordinate");
      if (position) position = builder().add("Mul", {position, size}, "position");
      position = position ? builder().add("Add", {position, from_start}, "position") : from_start;
    }
    return position;
  }

  Draft& draft_;
  ir::Model& model_;
  const batch::Tracking& tracking_;
  const batch::Geometry geometry_;
  std::string_view name_;
  Dim batch_;
  Builders builders_;
  SizeMaker sizes_;
  const Step* step_ = nullptr;
  std::map<std::tuple<ir::GraphId, ir::ValueId, std::size_t, std::uint64_t>, ir::ValueId> repeated_;
};

}  // namespace

void grow_batch(Draft& draft, const batch::Tracking& tracking, std::string_view name) {
  Grower(draft, tracking, name).run();
}

}  // namespace trueshape::rewrite
