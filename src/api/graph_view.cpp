#include "api/graph_view.hpp"

#include <algorithm>

#include "api/stored.hpp"
#include "report/type_text.hpp"

namespace trueshape::api {
namespace {

static_assert(static_cast<int>(Type::Kind::Opaque) == static_cast<int>(ir::TypeKind::Opaque));

}  // namespace

GraphView::GraphView(const infer::Analysis& analysis, std::shared_ptr<const ir::Model> model)
    : analysis_(analysis),
      model_(std::move(model)),
      graphs_(model_->graphs.size()),
      nodes_(model_->nodes.size()),
      values_(model_->values.size()),
      is_listed_(model_->values.size()) {
  add_graph(model_->main);
  for (ir::GraphId graph{0}; graph.index < model_->graphs.size(); ++graph.index) {
    if (graph != model_->main && !ir::is_in_function(*model_, graph)) add_graph(graph);
  }
}

const Value* GraphView::find(std::string_view name) const {
  if (by_name_.empty()) {
    for (const Value* value : listed_) by_name_.emplace(value->name, value);
  }
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : nullptr;
}

void GraphView::add_graph(ir::GraphId id) {
  const ir::Graph& source = model_->graphs[id];
  Graph& graph = graphs_[id];
  graph.name = source.name;
  for (const ir::Declaration& input : source.inputs) graph.inputs.push_back(add_value(input.value));
  for (const ir::ValueId initializer : source.initializers) graph.initializers.push_back(add_value(initializer));
  for (const ir::NodeId node : analysis_.nodes_in_order(id)) {
    add_node(node);
    graph.nodes.push_back(&nodes_[node]);
  }
  for (const ir::Declaration& output : source.outputs) graph.outputs.push_back(add_value(output.value));
}

void GraphView::add_node(ir::NodeId id) {
  const ir::Node& source = model_->nodes[id];
  Node& node = nodes_[id];
  node.name = source.name;
  node.domain = model_->operators[source.op].domain;
  node.op_type = model_->operators[source.op].name;
  node.inputs.reserve(source.inputs.count);
  for (const ir::ValueId input : model_->inputs(source)) {
    node.inputs.push_back(add_value(input));
    if (!input) continue;
    std::vector<const Node*>& consumers = values_[input].consumers;
    if (consumers.empty() || consumers.back() != &node) consumers.push_back(&node);
  }
  for (const ir::ValueId output : model_->outputs(source)) node.outputs.push_back(add_value(output));
  for (const ir::Attribute& attribute : model_->attributes(source)) {
    node.attributes.push_back({std::string(attribute.name), value_of(attribute)});
  }
}

const Value* GraphView::add_value(ir::ValueId id) {
  if (!id) return nullptr;
  Value& value = values_[id];
  if (is_listed_[id.index]) return &value;
  is_listed_[id.index] = true;
  const ir::Value& source = model_->values[id];
  value.name = source.name;
  value.type = type_of(analysis_.types[id]);
  if (source.initializer) value.initializer = shared_tensor(model_, source.initializer);
  if (source.producer) value.producer = &nodes_[source.producer];
  listed_.push_back(&value);
  return &value;
}

Attribute::Value GraphView::value_of(const ir::Attribute& attribute) const {
  if (attribute.graph) return &graphs_[attribute.graph];
  return attribute.tensor ? shared_tensor(model_, attribute.tensor) : plain_value(attribute);
}

Type GraphView::type_of(const infer::Type& type) {
  if (type.container != nullptr) return without_elements(type);
  const auto [known, is_new] = tensor_types_.try_emplace({type.shape, type.element, type.kind});
  if (is_new) known->second = without_elements(type);
  Type result = known->second;
  if (type.content != nullptr && type.content->kind == infer::Content::Kind::Elements && !is_floating(type.element)) {
    result.elements = dims_of(type.content->elements);
  }
  return result;
}

Type GraphView::without_elements(const infer::Type& type) {
  Type result{type.kind == ir::TypeKind::Omitted ? Type::Kind::Unknown : static_cast<Type::Kind>(type.kind),
              type.element};
  result.text = report::type_text(analysis_, type);
  if (type.shape != nullptr) result.shape = dims_of(type.shape->dims);
  if (type.container != nullptr) result.item = std::make_shared<const Type>(type_of(type.container->item));
  if (type.container != nullptr && type.kind == ir::TypeKind::Sequence) result.length = dim_of(type.container->length);
  return result;
}

std::vector<Dim> GraphView::dims_of(infer::DimSpan dims) {
  std::vector<Dim> result;
  result.reserve(dims.size());
  for (const sym::Dim dim : dims) result.push_back(dim_of(dim));
  return result;
}

const Dim& GraphView::dim_of(sym::Dim dim) {
  const auto [entry, is_new] = dims_.try_emplace(dim.bits());
  if (!is_new) return entry->second;
  // A public dim takes every name for a size, which an element that is only known at run time need not be.
  const SmallVector<sym::SymbolId> symbols = sym::symbols_in(analysis_.stated(dim));
  const bool is_of_sizes = std::ranges::all_of(symbols, [&](sym::SymbolId id) {
    const sym::Symbol& symbol = analysis_.algebra[id];
    return !symbol.name.empty() && (!symbol.is_signed || analysis_.main.facts.proves(symbol.dim >= 0));
  });
  if (is_of_sizes) entry->second = Dim::from_text(report::dim_text(analysis_, dim));
  return entry->second;
}

}  // namespace trueshape::api
