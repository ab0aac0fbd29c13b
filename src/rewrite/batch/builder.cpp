#include "rewrite/batch/builder.hpp"

#include <fmt/format.h>

namespace trueshape::rewrite {
namespace {

[[noreturn]] void refuse_opset(std::int64_t opset, std::string_view missing) {
  throw Refusal("old-opset", fmt::format("the rewrite needs {}, which opset {} does not have", missing, opset));
}

}  // namespace

void Builder::require_opset(std::int64_t since, std::string_view missing) const {
  if (opset() < since) refuse_opset(opset(), missing);
}

ir::OperatorId Builder::standard(std::string_view op) {
  if (draft_.rules.find({}, op, opset()) == nullptr) refuse_opset(opset(), op);
  return draft_.editor.operator_named(op);
}

ir::ValueId Builder::add(std::string_view op, const Values& inputs, std::string_view stem,
                         std::span<const ir::Attribute> attributes) {
  const ir::ValueId output = draft_.editor.add_value(graph_, stem);
  draft_.editor.add_node(graph_, standard(op), inputs, {&output, 1}, attributes);
  return output;
}

void Builder::turn_into(ir::NodeId node, std::string_view op, const Values& inputs) {
  const ir::Model& model = draft_.model;
  while (model.nodes[node].attributes.count > 0) {
    draft_.editor.drop_attribute(node, model.attributes(model.nodes[node])[0].name);
  }
  draft_.editor.set_operator(node, standard(op));
  draft_.editor.set_inputs(node, inputs);
}

ir::ValueId Builder::constant(const Numbers& dims, const Numbers& numbers, ElementType type) {
  ir::ValueId& value = constants_[{dims, numbers, type}];
  if (value) return value;
  if (!takes_constants(draft_.model, graph_)) refuse_opset(opset(), "integer constants in a body");
  value = draft_.editor.add_initializer(graph_, "numbers", wire::make_integers(draft_.model, type, dims, numbers));
  return value;
}

ir::ValueId Builder::list(const Numbers& numbers, ElementType type) {
  return constant({std::ssize(numbers)}, numbers, type);
}

ir::ValueId Builder::scalar(std::int64_t number, ElementType type) { return constant({}, {number}, type); }

ir::ValueId Builder::add_with_axis(std::string_view op, ir::ValueId input, std::size_t axis, std::string_view stem) {
  constexpr std::int64_t kAxesAreInputSince = 13;
  const Numbers axes = {static_cast<std::int64_t>(axis)};
  if (opset() >= kAxesAreInputSince) return add(op, {input, list(axes)}, stem);
  return add(op, {input}, stem, draft_.editor.ints_attribute("axes", axes));
}

ir::ValueId Builder::gather(ir::ValueId input, const Numbers& positions, std::size_t axis, std::string_view stem) {
  return add("Gather", {input, list(positions)}, stem,
             draft_.editor.int_attribute("axis", static_cast<std::int64_t>(axis)));
}

void Builder::connect(ir::NodeId node, const batch::Port& port, ir::ValueId value) {
  if (value == port.value) return;
  if (!port.body) return draft_.editor.set_input(node, port.index, value);
  // The result of a body must come from a node in it.
  const ir::Value& result = draft_.model.values[value];
  if (!result.producer || result.graph != graph_) value = add("Identity", {value}, stem(value, "_result"));
  draft_.model.graphs[port.body].outputs[port.index] = {.value = value};
}

std::string Builder::stem(ir::ValueId value, std::string_view suffix) const {
  return std::string(draft_.model.values[value].name).append(suffix);
}

}  // namespace trueshape::rewrite
