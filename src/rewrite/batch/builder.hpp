#pragma once

// Adds nodes to a draft, in the form that each graph's opset has for them.

#include <map>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "batch/steps.hpp"
#include "rewrite/draft.hpp"

namespace trueshape::rewrite {

using Numbers = std::vector<std::int64_t>;
using Values = std::vector<ir::ValueId>;

class Builder {
 public:
  Builder(Draft& draft, ir::GraphId graph) : draft_(draft), graph_(graph) {}

  // A node with one output, which is named after `stem`. Throws a Refusal if the opset lacks the operator.
  ir::ValueId add(std::string_view op, const Values& inputs, std::string_view stem,
                  std::span<const ir::Attribute> attributes = {});
  ir::ValueId add(std::string_view op, const Values& inputs, std::string_view stem, const ir::Attribute& attribute) {
    return add(op, inputs, stem, {&attribute, 1});
  }

  // Throws a Refusal, which names what is missing, if the opset is older.
  void require_opset(std::int64_t since, std::string_view missing) const;

  // Makes a node another operator, which keeps its name and its outputs.
  void turn_into(ir::NodeId node, std::string_view op, const Values& inputs);

  ir::ValueId list(const Numbers& numbers, ElementType type = ElementType::Int64);
  ir::ValueId scalar(std::int64_t number, ElementType type = ElementType::Int64);

  // Squeeze or Unsqueeze.
  ir::ValueId add_with_axis(std::string_view op, ir::ValueId input, std::size_t axis, std::string_view stem);

  ir::ValueId gather(ir::ValueId input, const Numbers& positions, std::size_t axis, std::string_view stem);

  // Points a step's port at another value.
  void connect(ir::NodeId node, const batch::Port& port, ir::ValueId value);

  // A value's name with a suffix.
  std::string stem(ir::ValueId value, std::string_view suffix) const;

  std::int64_t opset() const { return ir::opset_of(draft_.model, graph_); }
  ir::GraphId graph() const { return graph_; }

 private:
  ir::OperatorId standard(std::string_view op);
  ir::ValueId constant(const Numbers& dims, const Numbers& numbers, ElementType type);

  Draft& draft_;
  ir::GraphId graph_;
  std::map<std::tuple<Numbers, Numbers, ElementType>, ir::ValueId> constants_;
};

// One for each graph.
class Builders {
 public:
  explicit Builders(Draft& draft) : draft_(draft) {}

  Builder& in(ir::GraphId graph) { return builders_.try_emplace(graph, draft_, graph).first->second; }

  // For the graph in which a step reads a port.
  Builder& at(const batch::Step& step, const batch::Port& port = {}) {
    return in(port.body ? port.body : draft_.model.nodes[step.node].graph);
  }

 private:
  Draft& draft_;
  std::map<ir::GraphId, Builder> builders_;
};

}  // namespace trueshape::rewrite
