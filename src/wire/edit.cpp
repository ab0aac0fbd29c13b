#include "wire/edit.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "support/small_vector.hpp"
#include "wire/rope_builder.hpp"
#include "wire/types.hpp"

namespace trueshape::wire {
namespace {

using ir::AttributeKind;
using ir::NodeId;
using ir::ValueId;

constexpr std::int64_t kFirstIrWithConstantInitializers = 4;

template <class T>
ir::Slice append_to(std::vector<T>& pool, std::span<const T> items) {
  const SmallVector<T> kept(items);  // they may be in the pool
  const ir::Slice slice = {static_cast<std::uint32_t>(pool.size()), static_cast<std::uint32_t>(kept.size())};
  pool.insert(pool.end(), kept.begin(), kept.end());
  return slice;
}

template <class Fill>
ir::Attribute list_attribute(std::string_view name, AttributeKind kind, Arena& arena, const Fill& fill) {
  RopeBuilder out;
  out.text(attribute_proto::kName, name);
  fill(out);
  out.integer(attribute_proto::kKind, static_cast<std::int64_t>(kind));
  return {.name = arena.copy(name), .bytes = out.copy_to(arena), .kind = kind};
}

}  // namespace

Editor::Editor(ir::Model& model) : model_(model) { model.is_edited = true; }

// Many rewrites need no new name, so they are collected on demand.
Editor::Names& Editor::names() {
  if (!names_.empty()) return names_;
  names_.reserve(model_.values.size() + model_.nodes.size());
  for (const ir::Value& value : model_.values) names_.emplace(value.name, 0);
  for (const ir::Node& node : model_.nodes) names_.emplace(node.name, 0);
  names_.emplace("", 0);
  return names_;
}

std::string_view Editor::unique_name(std::string_view stem) {
  std::string name(stem);
  while (names().contains(name)) name = std::string(stem) + "_" + std::to_string(++names_.at(stem));
  return names_.emplace(model_.arena.copy(std::string_view(name)), 0).first->first;
}

ValueId Editor::add_value(ir::GraphId graph, std::string_view stem) {
  return model_.values.add({.name = unique_name(stem), .graph = graph});
}

void Editor::rename(ValueId value, std::string_view name) {
  // The writer knows a new name by its not being in the file.
  const std::string_view copy = model_.arena.copy(name);
  names().emplace(copy, 0);
  model_.values[value].name = copy;
}

ir::OperatorId Editor::operator_named(std::string_view name, std::string_view domain) {
  for (ir::OperatorId id = {0}; id.index < model_.operators.size(); ++id.index) {
    const ir::Operator& op = model_.operators[id];
    if (op.name == name && op.domain == domain && op.overload.empty()) return id;
  }
  return model_.operators.add({.domain = model_.arena.copy(domain), .name = model_.arena.copy(name)});
}

ir::Attribute Editor::int_attribute(std::string_view name, std::int64_t value) {
  return {.name = model_.arena.copy(name), .integer = value, .kind = AttributeKind::Int};
}

ir::Attribute Editor::ints_attribute(std::string_view name, std::span<const std::int64_t> values) {
  return list_attribute(name, AttributeKind::Ints, model_.arena,
                        [&](RopeBuilder& out) { out.integers(attribute_proto::kInts, values); });
}

ir::Attribute Editor::floats_attribute(std::string_view name, std::span<const float> values) {
  return list_attribute(name, AttributeKind::Floats, model_.arena, [&](RopeBuilder& out) {
    out.header(packed(attribute_proto::kFloats), values.size_bytes());
    Encoder run = out.append(values.size_bytes());
    for (const float value : values) run.little_endian(std::bit_cast<std::uint32_t>(value), sizeof value);
  });
}

ir::Attribute Editor::strings_attribute(std::string_view name, std::span<const std::string> values) {
  return list_attribute(name, AttributeKind::Strings, model_.arena, [&](RopeBuilder& out) {
    for (const std::string& value : values) out.field(attribute_proto::kStrings, value);
  });
}

ir::Attribute Editor::float_attribute(std::string_view name, float value) {
  return {.name = model_.arena.copy(name), .real = value, .kind = AttributeKind::Float};
}

ir::Attribute Editor::string_attribute(std::string_view name, std::string_view value) {
  return {.name = model_.arena.copy(name), .text = model_.arena.copy(value), .kind = AttributeKind::String};
}

ir::Attribute Editor::tensor_attribute(std::string_view name, ir::ConstantId value) {
  const bool is_sparse = model_.constants[value].storage == ir::Constant::Storage::Sparse;
  return {.name = model_.arena.copy(name),
          .tensor = value,
          .kind = is_sparse ? AttributeKind::SparseTensor : AttributeKind::Tensor};
}

void Editor::set_attribute(NodeId node, const ir::Attribute& attribute) {
  SmallVector<ir::Attribute> attributes;
  for (const ir::Attribute& other : model_.attributes(model_.nodes[node])) {
    if (other.name != attribute.name) attributes.push_back(other);
  }
  attributes.push_back(attribute);
  set_attributes(node, attributes);
}

void Editor::drop_attribute(NodeId node, std::string_view name) {
  SmallVector<ir::Attribute> attributes;
  for (const ir::Attribute& other : model_.attributes(model_.nodes[node])) {
    if (other.name != name) attributes.push_back(other);
  }
  set_attributes(node, attributes);
}

void Editor::set_attributes(NodeId id, std::span<const ir::Attribute> attributes) {
  ir::Node& node = model_.nodes[id];
  node.attributes = append_to(model_.attribute_pool, attributes);
  node.edited = true;
  node.has_bodies = false;
  for (const ir::Attribute& attribute : model_.attributes(node)) {
    node.has_bodies |= attribute.graph || attribute.graph_list.count > 0;
    if (!attribute.graph) continue;
    model_.graphs[attribute.graph].owner = id;
    model_.graphs[attribute.graph].parent = node.graph;
  }
}

void Editor::set_operator(NodeId node, ir::OperatorId op) {
  model_.nodes[node].op = op;
  model_.nodes[node].edited = true;
}

void Editor::set_inputs(NodeId node, std::span<const ValueId> inputs) {
  model_.nodes[node].inputs = append_to(model_.operand_pool, inputs);
  model_.nodes[node].edited = true;
}

void Editor::set_input(NodeId node, std::size_t index, ValueId input) {
  if (index >= model_.nodes[node].inputs.count) {
    SmallVector<ValueId> inputs(model_.inputs(model_.nodes[node]));
    inputs.resize(index + 1);
    set_inputs(node, inputs);
  }
  model_.operand_pool[model_.nodes[node].inputs.first + index] = input;
  model_.nodes[node].edited = true;
}

void Editor::set_outputs(NodeId id, std::span<const ValueId> outputs) {
  ir::Node& node = model_.nodes[id];
  for (const ValueId former : model_.outputs(node)) {
    if (former && model_.values[former].producer == id) model_.values[former].producer = {};
  }
  node.outputs = append_to(model_.operand_pool, outputs);
  node.edited = true;
  for (const ValueId output : model_.outputs(node)) {
    if (output) model_.values[output].producer = id;
  }
}

NodeId Editor::add_node(ir::GraphId graph, ir::OperatorId op, std::span<const ValueId> inputs,
                        std::span<const ValueId> outputs, std::span<const ir::Attribute> attributes) {
  const SmallVector<ValueId> kept_outputs(outputs);  // they may be in the pool that the inputs make grow
  const NodeId id = model_.nodes.add({.name = unique_name(model_.operators[op].name), .op = op, .graph = graph});
  set_inputs(id, inputs);
  set_outputs(id, kept_outputs);
  set_attributes(id, attributes);
  model_.graphs[graph].nodes.push_back(id);
  return id;
}

void Editor::set_constant(ValueId id, ir::ConstantId constant) {
  ir::Value& value = model_.values[id];
  ir::Graph& graph = model_.graphs[value.graph];
  const bool is_old = model_.ir_version < kFirstIrWithConstantInitializers;
  if (value.graph != model_.main && !value.initializer && (is_old || !graph.parent)) {
    add_constant_node(id, constant);
    return;
  }
  if (!value.initializer) graph.initializers.push_back(id);
  value.initializer = constant;
  value.producer = {};
  if (value.graph != model_.main) return;
  if (value.is_input) std::erase_if(graph.inputs, [id](const ir::Declaration& input) { return input.value == id; });
  value.is_input = false;
  if (is_old) list_as_input(id);
}

void Editor::add_constant_node(ValueId value, ir::ConstantId constant) {
  const bool is_sparse = model_.constants[constant].storage == ir::Constant::Storage::Sparse;
  const ir::Attribute attribute = tensor_attribute(is_sparse ? "sparse_value" : "value", constant);
  const ir::GraphId graph = model_.values[value].graph;
  add_node(graph, operator_named("Constant"), {}, {&value, 1}, {&attribute, 1});
  std::vector<NodeId>& nodes = model_.graphs[graph].nodes;
  std::rotate(nodes.begin(), nodes.end() - 1, nodes.end());
}

void Editor::list_as_input(ValueId id) {
  ir::Value& value = model_.values[id];
  const ir::Constant& constant = model_.constants[value.initializer];
  ir::DeclaredType type = {.kind = ir::TypeKind::Tensor, .element = constant.element, .has_shape = true};
  for (const std::int64_t dim : model_.dims(constant)) type.dims.push_back({dim});
  value.declared = encode_type(type, model_.arena);
  value.is_input = true;
  model_.graphs[value.graph].inputs.push_back({.value = id, .type = value.declared});
}

ValueId Editor::add_initializer(ir::GraphId graph, std::string_view stem, ir::ConstantId constant) {
  const ValueId value = add_value(graph, stem);
  set_constant(value, constant);
  return value;
}

void Editor::drop_initializers(ir::GraphId id, const std::function<bool(ValueId)>& is_chosen) {
  ir::Graph& graph = model_.graphs[id];
  std::erase_if(graph.initializers, [&](ValueId value) {
    if (!is_chosen(value)) return false;
    model_.values[value].initializer = {};
    if (id == model_.main) model_.values[value].is_input = false;
    return true;
  });
  std::erase_if(graph.inputs, [&](const ir::Declaration& input) { return !model_.values[input.value].is_input; });
}

}  // namespace trueshape::wire
