// A node that stands alone becomes a model: an input that bears the names of the sizes, a node whose rule yields the
// operands, and the node itself.

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "api/rules.hpp"
#include "api/states.hpp"
#include "support/text.hpp"
#include "wire/edit.hpp"
#include "wire/tensors.hpp"
#include "wire/types.hpp"

namespace trueshape {
namespace {

constexpr std::string_view kSourceDomain = "trueshape";
constexpr std::string_view kSourceOperator = "Operands";

void add_names(const std::vector<Dim>& dims, std::vector<std::string>& names) {
  for (const Dim& dim : dims) {
    for (std::string& name : dim.names()) {
      if (std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
    }
  }
}

void add_input_of_names(const NodeCall& call, ir::Model& model, wire::Editor& editor) {
  std::vector<std::string> names;
  for (const std::optional<NodeInput>& input : call.inputs) {
    if (input && input->shape) add_names(*input->shape, names);
    if (input) add_names(input->integers, names);
  }
  ir::DeclaredType type{ir::TypeKind::Tensor, ElementType::Float, true};
  for (const std::string& name : names) type.dims.push_back({.name = name});
  const ir::ValueId value = editor.add_value(model.main, "sizes");
  model.values[value].is_input = true;
  model.values[value].declared = wire::encode_type(type, model.arena);
  model.graphs[model.main].inputs.push_back({.value = value, .type = model.values[value].declared});
}

ir::Attribute encode(const Attribute& attribute, ir::Model& model, wire::Editor& editor) {
  const auto& [name, value] = attribute;
  if (const auto* number = std::get_if<std::int64_t>(&value)) return editor.int_attribute(name, *number);
  if (const auto* number = std::get_if<float>(&value)) return editor.float_attribute(name, *number);
  if (const auto* text = std::get_if<std::string>(&value)) return editor.string_attribute(name, *text);
  if (const auto* list = std::get_if<std::vector<std::int64_t>>(&value)) return editor.ints_attribute(name, *list);
  if (const auto* list = std::get_if<std::vector<float>>(&value)) return editor.floats_attribute(name, *list);
  if (const auto* list = std::get_if<std::vector<std::string>>(&value)) return editor.strings_attribute(name, *list);
  if (const auto* tensor = std::get_if<Tensor>(&value); tensor != nullptr && !tensor->is_sparse()) {
    return editor.tensor_attribute(name, wire::read_constant(model.arena.copy(tensor->proto()), model));
  }
  throw UsageError(fmt::format("the attribute {} is of a kind that only a node in a model can have", in_quotes(name)));
}

Model model_of(const NodeCall& call) {
  auto state = std::make_shared<Model::State>();
  ir::Model& model = state->model;
  model.main = model.graphs.add({});
  const std::string_view domain = call.domain == "ai.onnx" ? "" : model.arena.copy(std::string_view(call.domain));
  if (call.opset) model.opsets.push_back({domain, *call.opset});
  wire::Editor editor(model);
  add_input_of_names(call, model, editor);

  std::vector<ir::ValueId> inputs;
  std::vector<ir::ValueId> outputs;
  std::vector<ir::Attribute> attributes;
  for (const std::optional<NodeInput>& input : call.inputs) {
    inputs.push_back(input ? editor.add_value(model.main, fmt::format("input{}", inputs.size())) : ir::ValueId());
  }
  while (outputs.size() < call.output_count) {
    outputs.push_back(editor.add_value(model.main, fmt::format("output{}", outputs.size())));
  }
  attributes.reserve(call.attributes.size());
  for (const Attribute& attribute : call.attributes) attributes.push_back(encode(attribute, model, editor));
  editor.add_node(model.main, editor.operator_named(kSourceOperator, kSourceDomain), {}, inputs);
  editor.add_node(model.main, editor.operator_named(call.op_type, domain), inputs, outputs, attributes);
  return Model(std::move(state));
}

void yield_operand(const NodeInput& input, std::size_t index, RuleContext& op) {
  op.set_output(index, input.element, input.shape);
  if (!input.integers.empty()) op.set_elements(index, input.integers);
  if (!input.reals.empty()) op.set_reals(index, input.reals);
}

}  // namespace

std::vector<Type> infer_node(const NodeCall& call, const Rules& rules) {
  const std::string domain = call.domain == "ai.onnx" ? "" : call.domain;
  if (api::registry_of(rules).find(domain, call.op_type, call.opset.value_or(INT_MAX)) == nullptr) {
    throw UsageError(fmt::format("there is no rule for the operator {}{}", in_quotes(call.op_type),
                                 call.opset ? fmt::format(" in opset {}", *call.opset) : ""));
  }
  Rules with_source = rules;
  with_source.add(std::string(kSourceDomain), std::string(kSourceOperator), 1, [&](RuleContext& op) {
    for (std::size_t index = 0; index < call.inputs.size(); ++index) {
      if (const std::optional<NodeInput>& input = call.inputs[index]) yield_operand(*input, index, op);
    }
  });
  Inference inference(model_of(call), {}, with_source);
  inference.throw_if_errors();
  std::vector<Type> types;
  for (const Value* output : inference.graph().nodes.back()->outputs) types.push_back(output->type);
  return types;
}

}  // namespace trueshape
