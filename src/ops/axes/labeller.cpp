#include "ops/axes/labeller.hpp"

#include <algorithm>

#include "ir/imports.hpp"
#include "wire/attributes.hpp"
#include "wire/constants.hpp"

namespace trueshape::ops {
namespace {

// Two operands of this rank have no more axes than there are labels.
constexpr std::size_t kMaxLabelledRank = kMaxLabels / 2 - 1;

std::vector<Labels> without_labels(const infer::Analysis& analysis, std::span<const ir::ValueId> values) {
  std::vector<Labels> operands(values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!values[index]) continue;
    const infer::Shape* shape = labelled_shape(analysis.types[values[index]]);
    if (shape == nullptr || shape->dims.size() > kMaxLabelledRank) Labeller::give_up();
    operands[index].assign(shape->dims.size(), kNoLabel);
  }
  return operands;
}

void set_label(Labels& labels, std::size_t axis, std::size_t label) {
  if (axis >= labels.size() || label >= kMaxLabels) Labeller::give_up();
  labels[axis] = static_cast<Label>(label);
}

}  // namespace

Labeller::Labeller(const infer::Analysis& analysis, ir::NodeId id) : analysis_(analysis) {
  const ir::Model& model = analysis.model;
  const ir::Node& node = model.nodes[id];
  inputs_ = model.inputs(node);
  outputs_ = model.outputs(node);
  attributes_ = model.attributes(node);
  opset_ = ir::opset_of(model, node.graph);
  if (std::ranges::none_of(outputs_, &ir::ValueId::operator bool)) give_up();
  flow.kind = Flow::Kind::Labelled;
  flow.inputs = without_labels(analysis, inputs_);
  flow.outputs = without_labels(analysis, outputs_);
  flow.broadcasts.resize(inputs_.size());
}

sym::Dim Labeller::dim_of(std::span<const ir::ValueId> values, std::size_t index, std::size_t axis) const {
  if (index >= values.size() || !values[index]) give_up();
  const infer::DimSpan dims = labelled_shape(analysis_.types[values[index]])->dims;
  if (axis >= dims.size()) give_up();
  return analysis_.main.facts.simplify(dims[axis]);
}

std::size_t Labeller::position(std::int64_t axis, std::size_t rank) {
  const auto position = static_cast<std::size_t>(axis) + (axis < 0 ? rank : 0);
  if (position >= rank) give_up();
  return position;
}

const ir::Attribute* Labeller::attribute(std::string_view name) const {
  const ir::Attribute* found = ir::find_attribute(attributes_, name);
  if (found != nullptr && found->is_reference) give_up();
  return found;
}

std::int64_t Labeller::integer(std::string_view name, std::int64_t fallback) const {
  const ir::Attribute* found = attribute(name);
  return found != nullptr ? found->integer : fallback;
}

std::string_view Labeller::text(std::string_view name, std::string_view fallback) const {
  const ir::Attribute* found = attribute(name);
  return found != nullptr ? found->text : fallback;
}

std::optional<std::vector<sym::Dim>> Labeller::elements(std::size_t input) const {
  return has_input(input) ? known_integers(analysis_, inputs_[input]) : std::nullopt;
}

std::optional<std::vector<double>> Labeller::reals(std::size_t input, std::size_t count) const {
  if (rank(input) != 1 || !dim(input, 0).is(count)) return std::nullopt;
  std::vector<double> numbers(count);
  if (const ir::ConstantId stored = stored_constant(analysis_, inputs_[input])) {
    const bool was_read = wire::read_reals(analysis_.model, analysis_.model.constants[stored], numbers);
    return was_read ? std::optional(numbers) : std::nullopt;
  }
  const infer::Content* content = analysis_.types[inputs_[input]].content;
  if (content == nullptr || content->kind != infer::Content::Kind::Elements) return std::nullopt;
  for (std::size_t index = 0; index < std::min(count, content->elements.size()); ++index) {
    const infer::Real real = analysis_.store.real(content->elements[index]);
    if (real.kind == infer::Real::Kind::Number) numbers[index] = real.number;
  }
  return numbers;
}

Parameter Labeller::list(Parameter::Role role, std::string_view name, std::size_t input, std::int64_t since) const {
  Parameter parameter{.role = role, .input = input};
  if (opset_ < since) {
    parameter.attribute = name;
    const ir::Attribute* found = attribute(name);
    parameter.is_implied = found == nullptr;
    if (found == nullptr) return parameter;
    const SmallVector<std::int64_t> numbers = wire::read_ints(*found);
    parameter.numbers.assign(numbers.begin(), numbers.end());
    return parameter;
  }
  parameter.is_implied = !has_input(input);
  const std::optional<std::vector<sym::Dim>> known = elements(input);
  if (known && std::ranges::all_of(*known, &sym::Dim::is_constant)) {
    for (const sym::Dim element : *known) parameter.numbers.push_back(element.value());
  } else if (!parameter.is_implied && role == Parameter::Role::Axes) {
    give_up();
  }
  return parameter;
}

Parameter Labeller::axes(std::string_view name, std::size_t input, std::int64_t since, std::size_t rank) const {
  Parameter parameter = list(Parameter::Role::Axes, name, input, since);
  for (const std::int64_t axis : parameter.numbers) {
    parameter.labels.push_back(static_cast<Label>(position(axis, rank)));
  }
  return parameter;
}

std::size_t Labeller::axis_attribute(std::string_view name, std::int64_t fallback) {
  const std::int64_t axis = integer(name, fallback);
  flow.parameters.push_back({.attribute = name, .numbers = {axis}, .labels = {kNoLabel}, .is_list = false});
  return position(axis, rank(0));
}

void Labeller::label_input(std::size_t input, std::size_t axis, std::size_t label) {
  if (has_input(input)) set_label(flow.inputs[input], axis, label);
}

void Labeller::label_output(std::size_t output, std::size_t axis, std::size_t label) {
  if (has_output(output)) set_label(flow.outputs[output], axis, label);
}

void Labeller::pass(std::size_t axis, std::size_t inputs) {
  for (std::size_t input = 0; input < inputs; ++input) label_input(input, axis, axis);
  for (std::size_t output = 0; output < outputs_.size(); ++output) label_output(output, axis, axis);
}

void Labeller::pass_all(std::size_t inputs) { pass_all_but(rank(0), inputs); }

void Labeller::pass_all_but(std::size_t axis, std::size_t inputs) {
  for (std::size_t other = 0; other < rank(0); ++other) {
    if (other != axis) pass(other, inputs);
  }
}

void Labeller::align(std::size_t input, std::size_t end, std::size_t skipped) {
  if (!has_input(input)) return;
  flow.broadcasts[input] = true;
  const std::size_t count = rank(input) - std::min(rank(input), skipped);
  if (count > end) give_up();
  for (std::size_t axis = 0; axis < count; ++axis) label_input(input, axis, end - count + axis);
}

}  // namespace trueshape::ops
