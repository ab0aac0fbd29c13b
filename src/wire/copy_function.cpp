#include <string>
#include <unordered_map>
#include <vector>

#include "wire/edit.hpp"
#include "wire/fields.hpp"
#include "wire/rope_builder.hpp"

namespace trueshape::wire {
namespace {

// Names stay as they are, since each function has its own. So the nodes' bytes in the file still hold.
class GraphCopier {
 public:
  explicit GraphCopier(ir::Model& model) : model_(model) {}

  ir::GraphId copy_graph(ir::GraphId original, ir::GraphId parent, ir::NodeId owner) {
    ir::Graph graph = model_.graphs[original];
    const ir::GraphId id = model_.graphs.add({});
    graphs_[original.index] = id;
    graph.parent = parent;
    graph.owner = owner;
    for (ir::NodeId& node : graph.nodes) node = copy_node(node, id);
    for (ir::ValueId& initializer : graph.initializers) initializer = copy_of(initializer);
    for (std::vector<ir::Declaration>* entries : {&graph.inputs, &graph.outputs, &graph.value_infos}) {
      for (ir::Declaration& entry : *entries) entry.value = copy_of(entry.value);
    }
    model_.graphs[id] = std::move(graph);
    return id;
  }

 private:
  ir::NodeId copy_node(ir::NodeId original, ir::GraphId graph) {
    ir::Node node = model_.nodes[original];
    const ir::NodeId id = model_.nodes.add({});
    node.graph = graph;
    node.inputs = copy_operands(node.inputs);
    node.outputs = copy_operands(node.outputs);
    for (const ir::ValueId output : model_.outputs(node)) {
      if (output) model_.values[output].producer = id;
    }
    if (node.has_bodies) {
      std::vector<ir::Attribute> attributes(model_.attributes(node).begin(), model_.attributes(node).end());
      for (ir::Attribute& attribute : attributes) {
        if (attribute.graph) attribute.graph = copy_graph(attribute.graph, graph, id);
      }
      node.attributes.first = static_cast<std::uint32_t>(model_.attribute_pool.size());
      model_.attribute_pool.insert(model_.attribute_pool.end(), attributes.begin(), attributes.end());
    }
    model_.nodes[id] = node;
    return id;
  }

  ir::Slice copy_operands(ir::Slice operands) {
    const ir::Slice copies = {static_cast<std::uint32_t>(model_.operand_pool.size()), operands.count};
    for (std::uint32_t index = 0; index < operands.count; ++index) {
      model_.operand_pool.push_back(copy_of(model_.operand_pool[operands.first + index]));
    }
    return copies;
  }

  ir::ValueId copy_of(ir::ValueId original) {
    if (!original) return {};
    ir::ValueId& copy = values_[original.index];
    if (!copy) {
      ir::Value value = model_.values[original];
      // A stale entry may speak of a value whose graph is gone.
      const auto graph = graphs_.find(value.graph.index);
      if (graph != graphs_.end()) value.graph = graph->second;
      value.producer = {};
      copy = model_.values.add(value);
    }
    return copy;
  }

  ir::Model& model_;
  std::unordered_map<std::uint32_t, ir::GraphId> graphs_;
  std::unordered_map<std::uint32_t, ir::ValueId> values_;
};

}  // namespace

ir::OperatorId Editor::copy_function(std::size_t index) {
  ir::Function function = model_.functions[index];
  for (const ir::Operator& op : model_.operators) names().emplace(op.name, 0);
  for (const ir::Function& other : model_.functions) names().emplace(other.op.name, 0);
  function.op.name = unique_name(function.op.name);
  function.body = GraphCopier(model_).copy_graph(function.body, {}, {});

  ir::Graph& body = model_.graphs[function.body];
  body.name = function.op.name;
  RopeBuilder name;
  name.field(function_proto::kName, body.name);
  std::erase_if(body.other_fields, [](std::string_view field) { return key_of(field) == function_proto::kName; });
  body.other_fields.insert(body.other_fields.begin(), name.copy_to(model_.arena));
  model_.functions.push_back(function);
  return model_.operators.add(function.op);
}

}  // namespace trueshape::wire
