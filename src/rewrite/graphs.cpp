#include "rewrite/graphs.hpp"

#include <algorithm>

#include "ir/order.hpp"
#include "support/small_vector.hpp"
#include "support/text.hpp"

namespace trueshape::rewrite {

bool is_standard(const ir::Model& model, ir::NodeId node, std::string_view name) {
  const ir::Operator& op = model.operators[model.nodes[node].op];
  return op.name == name && op.domain.empty() && op.overload.empty();
}

bool is_among(const ir::Model& model, ir::NodeId node, std::span<const std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) { return is_standard(model, node, name); });
}

bool takes_constants(const ir::Model& model, ir::GraphId graph) {
  constexpr std::int64_t kFirstIrWithInitializersInBodies = 4;
  constexpr std::int64_t kFirstOpsetWithIntegerConstants = 9;
  if (graph == model.main) return true;
  if (model.graphs[graph].parent && model.ir_version >= kFirstIrWithInitializersInBodies) return true;
  return opset_of(model, graph) >= kFirstOpsetWithIntegerConstants;
}

bool has_graph_lists(const ir::Model& model) {
  return std::ranges::any_of(model.attribute_pool, [](const ir::Attribute& one) { return one.graph_list.count > 0; });
}

std::string label_of(const ir::Model& model, ir::NodeId id) {
  const ir::Node& node = model.nodes[id];
  const std::span<const ir::ValueId> outputs = model.outputs(node);
  const bool goes_by_output = node.name.empty() && !outputs.empty() && outputs[0];
  return printable(goes_by_output ? model.values[outputs[0]].name : node.name);
}

void for_each_body(const ir::Model& model, ir::NodeId node, const std::function<void(ir::GraphId)>& visit) {
  if (!model.nodes[node].has_bodies) return;
  SmallVector<ir::GraphId> bodies;
  for (const ir::Attribute& attribute : model.attributes(model.nodes[node])) {
    if (attribute.graph) bodies.push_back(attribute.graph);
    for (std::uint32_t index = 0; index < attribute.graph_list.count; ++index) {
      bodies.push_back({attribute.graph_list.first + index});
    }
  }
  for (const ir::GraphId body : bodies) visit(body);
}

void discard_node(ir::Model& model, ir::NodeId node) {
  for (const ir::ValueId output : model.outputs(model.nodes[node])) {
    if (!output || model.values[output].producer != node) continue;
    model.values[output].producer = {};
    model.values[output].declared = {};
  }
  for_each_body(model, node, [&](ir::GraphId body) { discard_graph(model, body); });
}

void discard_graph(ir::Model& model, ir::GraphId graph) {
  for (const ir::NodeId node : model.graphs[graph].nodes) discard_node(model, node);
  const ir::Graph& former = model.graphs[graph];
  model.graphs[graph] = {.name = former.name, .parent = former.parent, .owner = former.owner};
}

std::vector<ir::GraphId> sort_graphs(ir::Model& model) {
  std::vector<ir::GraphId> unsorted;
  for (ir::GraphId graph{0}; graph.index < model.graphs.size(); ++graph.index) {
    if (ir::is_sorted(model, graph)) continue;
    model.graphs[graph].nodes = ir::sort_nodes(model, graph).nodes;
    unsorted.push_back(graph);
  }
  return unsorted;
}

}  // namespace trueshape::rewrite
