// Loop, Scan and SequenceMap.

#include <algorithm>

#include "ops/control/recurrence.hpp"
#include "symbolic/indicator.hpp"
#include "wire/types.hpp"

namespace trueshape::ops {
namespace {

// Exporters write a `while` as a loop of this many trips or more.
constexpr std::int64_t kEndless = std::int64_t{1} << 62;

Types inputs_between(Context& op, std::size_t first, std::size_t end) {
  Types types;
  for (std::size_t index = first; index < end; ++index) types.push_back(op.input(index));
  return types;
}

// The trips' values side by side along a new axis.
void set_stacked(Context& op, std::size_t output, Type item, std::int64_t axis, Dim count) {
  if (item.shape != nullptr) {
    Dims dims(item.shape->dims);
    dims.insert_at(op.axis(axis, dims.size() + 1), count);
    item.shape = op.store().shape(dims);
  }
  op.set_type(output, {TypeKind::Tensor, item.element, item.shape});
}

// One trip's part of a tensor.
Type without_axes(Context& op, std::size_t input, std::size_t axis, std::size_t count) {
  if (!op.has_rank(input)) return {TypeKind::Tensor, op.element_type(input)};
  op.require_rank(input, axis + count);
  Dims dims(op.shape(input));
  for (std::size_t removed = 0; removed < count; ++removed) dims.erase_at(axis);
  return op.store().tensor(op.element_type(input), dims);
}

// The Loop's own bound on its trips, if it has one.
std::optional<Dim> trip_limit(Context& op) {
  if (!op.has_input(0)) return std::nullopt;
  const Dim limit = op.integer(0);
  if (limit.is_constant() && limit.value() >= kEndless) return std::nullopt;
  return op.facts().max(limit, 0);
}

Dim count_trips(Context& op, const Recurrence& loop, std::optional<Dim> limit) {
  const sym::Comparison starts = sym::is_true(op.has_input(1) ? truth_of(op, op.input(1)) : Dim(1));
  if (op.proves(!starts)) return 0;
  // ONNX Runtime heeds the body's condition even where the node has none.
  const sym::Comparison goes_on = sym::is_true(truth_of(op, loop.result(0)));
  Dim most = limit.value_or(Dim::unknown());
  Dim once_started = most;
  if (!loop.body_proves(goes_on)) {
    const Dim by_condition = loop.body_proves(!goes_on) ? Dim(1) : loop.trips_while(goes_on);
    once_started = limit ? op.facts().min(*limit, by_condition) : by_condition;
    if (once_started.is_known()) most = once_started;
  }
  const Dim trips = op.facts().select(starts, once_started, 0);
  if (trips.is_known()) return trips;
  const bool runs = op.proves(starts) && (!limit || op.proves(*limit >= 1));
  return op.size_from_data(runs ? 1 : 0, most);
}

// One of the first two inputs of a Loop's body. ONNX Runtime gives it rank 1 where the body declares a rank above 0.
Type counter_type(Context& op, ir::ValueId parameter, ElementType element, Dim value, bool is_list_by_default) {
  const std::string_view declared = parameter ? op.engine().analysis().model.values[parameter].declared : "";
  const ir::DeclaredType type = wire::decode_type(declared);
  Type counter = op.store().scalar(element, value);
  if (type.has_shape ? !type.dims.empty() : is_list_by_default) counter.shape = op.store().shape(Dims{1});
  return counter;
}

// With no trips there is no tensor to take the shape from. ONNX Runtime then takes the numbers that it knows for the
// body's output and 0 for the other sizes, or a scalar if it knows no rank. Only what is declared is sure to be known.
Type stacked_even_without_trips(Context& op, Type item, ir::GraphId body, std::size_t output) {
  if (item.shape == nullptr || item.shape->dims.empty()) return item;
  const ir::DeclaredType declared = wire::decode_type(op.engine().analysis().model.graphs[body].outputs[output].type);
  if (declared.dims.size() != item.shape->dims.size()) return {item.kind, item.element};
  Dims dims(item.shape->dims);
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (!dims[axis].is(std::max<std::int64_t>(declared.dims[axis].value, 0))) dims[axis] = Dim::unknown();
  }
  return op.store().tensor(item.element, dims);
}

void note_empty_results(Context& op, const Recurrence& loop, ir::GraphId body, std::size_t states) {
  for (std::size_t index = states; index < op.output_count(); ++index) {
    const infer::Shape* shape = loop.result(index + 1).shape;
    const bool has_axes = shape != nullptr ? !shape->dims.empty() : loop.body_fails();
    if (op.has_output(index) && has_axes) note_result_hazard(op, Hazard::Kind::EmptyResult, body, index + 1);
  }
}

void loop(Context& op) {
  const std::size_t states = std::max<std::size_t>(op.input_count(), 2) - 2;
  const ir::GraphId body = body_of(op, "body", states + 2, 1);
  if (op.engine().analysis().model.graphs[body].outputs.size() <= states) {
    op.fail(Code::WrongArity, "'body' must give a condition and a new value for each part of the state");
  }
  const SmallVector<ir::ValueId> parameters = op.engine().parameters_of(body);
  const std::optional<Dim> limit = trip_limit(op);
  Recurrence loop(op, body, inputs_between(op, 2, states + 2), 1, limit.value_or(Dim::unknown()),
                  [&](const Types& state, Dim trip) {
                    Types inputs{
                        counter_type(op, parameters[0], ElementType::Int64, trip, false),
                        counter_type(op, parameters[1], ElementType::Bool, 1, op.has_rank(1) && op.rank(1) > 0)};
                    inputs.append(state);
                    return inputs;
                  });
  const Dim trips = count_trips(op, loop, limit);
  const bool may_stack_nothing = op.output_count() > states && !op.proves(trips >= 1);
  if (may_stack_nothing) note_empty_results(op, loop, body, states);
  loop.finish(trips);
  for (std::size_t index = 0; index < states; ++index) op.set_type(index, loop.final_state(index));
  for (std::size_t index = states; index < op.output_count(); ++index) {
    const Type item = loop.on_every_trip(index + 1);
    set_stacked(op, index, may_stack_nothing ? stacked_even_without_trips(op, item, body, index + 1) : item, 0, trips);
  }
}

std::size_t count_scan_states(Context& op, std::size_t operands) {
  const std::int64_t scanned = op.int_attribute("num_scan_inputs");
  if (scanned < 1 || static_cast<std::size_t>(scanned) > operands) {
    op.fail(Code::InvalidAttribute, "'num_scan_inputs' must be at least 1, and at most the number of inputs");
  }
  const std::size_t states = operands - static_cast<std::size_t>(scanned);
  if (op.output_count() < states) op.fail(Code::WrongArity, "there must be an output for each part of the state");
  return states;
}

Recurrence scan_body(Context& op, const Types& initial, const Types& slices, Dim length) {
  const ir::GraphId body = body_of(op, "body", initial.size() + slices.size());
  Recurrence scan(
      op, body, initial, 0, length,
      [&slices](Types state, Dim /*trip*/) {
        state.append(slices);
        return state;
      },
      StateShapes::MustStay);
  scan.finish(length);
  for (std::size_t index = 0; index < initial.size(); ++index) {
    const infer::Shape* before = initial[index].shape;
    const infer::Shape* after = scan.on_every_trip(index).shape;
    if (before == nullptr || after == nullptr || before->dims.size() != after->dims.size()) continue;
    for (std::size_t axis = 0; axis < before->dims.size(); ++axis) {
      op.require(after->dims[axis] == before->dims[axis] || length == 0,
                 "a trip may not change the shape of the state");
    }
  }
  return scan;
}

void scan(Context& op) {
  const std::size_t states = count_scan_states(op, op.input_count());
  const Ints input_axes = op.ints("scan_input_axes", op.input_count() - states, 0);
  const Ints output_axes = op.ints("scan_output_axes", op.output_count() - states, 0);
  Types slices;
  Dim length;
  for (std::size_t index = states; index < op.input_count(); ++index) {
    const std::int64_t axis = input_axes[index - states];
    length = op.unify(length, op.dim(index, axis), "the scanned inputs must have one length", {states, input_axes[0]},
                      {index, axis});
    slices.push_back(without_axes(op, index, op.has_rank(index) ? op.axis(axis, op.rank(index)) : 0, 1));
  }
  const Recurrence scan = scan_body(op, inputs_between(op, 0, states), slices, length);
  for (std::size_t index = 0; index < states; ++index) op.set_type(index, scan.final_state(index));
  for (std::size_t index = states; index < op.output_count(); ++index) {
    set_stacked(op, index, scan.on_every_trip(index), output_axes[index - states], length);
  }
}

// In opset 8 everything has a batch axis in front, and the first input gives each sample's length.
void batched_scan(Context& op) {
  const std::size_t states = count_scan_states(op, op.input_count() - 1);
  Types initial;
  Types slices;
  Dim batch;
  Dim length;
  for (std::size_t index = 1; index < op.input_count(); ++index) {
    const bool is_state = index <= states;
    batch = op.unify(batch, op.dim(index, 0), "the inputs must have one batch size", {1, 0}, {index, 0});
    if (!is_state) length = op.unify(length, op.dim(index, 1), "the scanned inputs must have one length", {index, 1});
    (is_state ? initial : slices).push_back(without_axes(op, index, 0, is_state ? 1 : 2));
  }
  const Recurrence scan = scan_body(op, initial, slices, op.has_input(0) ? Dim::unknown() : length);
  for (std::size_t index = 0; index < states; ++index) set_stacked(op, index, initial[index], 0, batch);
  for (std::size_t index = states; index < op.output_count(); ++index) {
    set_stacked(op, index, scan.on_every_trip(index), 0, length);
    set_stacked(op, index, op.output(index), 0, batch);
  }
}

// The body's inputs for the item at `position`, or for any item.
Types mapped_inputs(Context& op, std::optional<std::size_t> position) {
  Types inputs = inputs_between(op, 0, op.input_count());
  for (Type& input : inputs) {
    if (input.is_tensor()) continue;
    const Container sequence = input.container != nullptr ? *input.container : Container();
    input = position && *position < sequence.items.size() ? sequence.items[*position] : sequence.item;
  }
  return inputs;
}

void sequence_map(Context& op) {
  const ir::GraphId body = body_of(op, "body", op.input_count());
  const Container first = op.input(0).container != nullptr ? *op.input(0).container : Container();
  const auto map = [&](std::optional<std::size_t> position) {
    return Recurrence(op, body, {}, 0, first.length,
                      [&op, position](const Types&, Dim) { return mapped_inputs(op, position); });
  };
  std::vector<Types> items(op.output_count());
  for (std::size_t position = 0; position < first.items.size(); ++position) {
    const Recurrence one = map(position);
    for (std::size_t index = 0; index < items.size(); ++index) items[index].push_back(one.on_every_trip(index));
  }
  Recurrence all = map(std::nullopt);
  all.finish(first.length);
  for (std::size_t index = 0; index < items.size(); ++index) {
    op.set_type(index, first.items.empty()
                           ? op.store().container(TypeKind::Sequence, all.on_every_trip(index), first.length)
                           : op.store().sequence(items[index]));
  }
}

constexpr Rule kRules[] = {
    {"Loop", 1, "int64?, bool?, value* -> value+", loop},
    {"Scan", 8, "int64?, tensor+ -> value+", batched_scan},
    {"Scan", 9, "tensor+ -> value+", scan},
    {"SequenceMap", 17, "value+ -> value+", sequence_map},
};

}  // namespace

void add_loop_rules(Registry& registry) { registry.add(kOnnx, kRules); }

}  // namespace trueshape::ops
