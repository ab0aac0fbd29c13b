#include "ir/order.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

namespace trueshape::ir {
namespace {

template <class Visit>
void for_each_body(const Model& model, const Node& node, const Visit& visit) {
  if (!node.has_bodies) return;
  for (const Attribute& attribute : model.attributes(node)) {
    if (attribute.graph) visit(attribute.graph);
    for (std::uint32_t index = 0; index < attribute.graph_list.count; ++index) {
      visit(GraphId{attribute.graph_list.first + index});
    }
  }
}

bool is_within(const Model& model, GraphId graph, GraphId ancestor) {
  while (graph && graph != ancestor) graph = model.graphs[graph].parent;
  return graph == ancestor;
}

// Visits what `graph` and the graphs in it read from outside `body`.
void for_each_capture(const Model& model, GraphId graph, GraphId body, const std::function<void(ValueId)>& visit) {
  const auto read = [&](ValueId value) {
    if (value && !is_within(model, model.values[value].graph, body)) visit(value);
  };
  for (const NodeId id : model.graphs[graph].nodes) {
    const Node& node = model.nodes[id];
    std::ranges::for_each(model.inputs(node), read);
    for_each_body(model, node, [&](GraphId inner) { for_each_capture(model, inner, body, visit); });
  }
  for (const Declaration& output : model.graphs[graph].outputs) read(output.value);
}

template <class Visit>
void visit_reads(const Model& model, const Node& node, const Visit& visit) {
  for (const ValueId input : model.inputs(node)) {
    if (input) visit(input);
  }
  for_each_body(model, node, [&](GraphId body) { for_each_capture(model, body, body, visit); });
}

// Where each node stands in one graph's list.
class Positions {
 public:
  static constexpr std::uint32_t kElsewhere = UINT32_MAX;

  explicit Positions(std::span<const NodeId> nodes) : nodes_(nodes) {
    // The nodes of a graph that was not edited have consecutive ids, and need no table.
    const auto is_gap = [](NodeId left, NodeId right) { return left.index + 1 != right.index; };
    if (std::ranges::adjacent_find(nodes, is_gap) == nodes.end()) return;
    for (std::uint32_t position = 0; position < nodes.size(); ++position)
      by_id_.emplace_back(nodes[position], position);
    std::ranges::sort(by_id_);
  }

  std::uint32_t of(NodeId node) const {
    if (by_id_.empty()) {
      const std::uint32_t position = node.index - nodes_.front().index;
      return position < nodes_.size() ? position : kElsewhere;
    }
    const auto found = std::ranges::lower_bound(by_id_, Entry(node, 0));
    return found != by_id_.end() && found->first == node ? found->second : kElsewhere;
  }

 private:
  using Entry = std::pair<NodeId, std::uint32_t>;
  std::span<const NodeId> nodes_;
  std::vector<Entry> by_id_;
};

// A depth-first search that places each node after its producers. It keeps its own stack: chains can be long.
class Sorter {
 public:
  Sorter(const Model& model, GraphId graph)
      : model_(model), nodes_(model.graphs[graph].nodes), positions_(nodes_), states_(nodes_.size(), State::New) {}

  Order run() && {
    order_.nodes.reserve(nodes_.size());
    for (std::uint32_t position = 0; position < nodes_.size(); ++position) {
      if (states_[position] == State::New) open(position);
      while (!path_.empty()) advance();
    }
    return std::move(order_);
  }

 private:
  enum class State : std::uint8_t { New, Open, Placed };

  struct Step {
    std::uint32_t position;
    std::size_t first_producer;  // in `producers_`
  };

  void open(std::uint32_t position) {
    states_[position] = State::Open;
    const std::size_t first = producers_.size();
    path_.push_back({position, first});
    visit_reads(model_, model_.nodes[nodes_[position]], [&](ValueId value) {
      const std::uint32_t producer = positions_.of(model_.values[value].producer);
      if (producer != Positions::kElsewhere) producers_.push_back(producer);
    });
    std::ranges::sort(std::span(producers_).subspan(first), std::greater());
  }

  void advance() {
    const Step step = path_.back();
    if (producers_.size() == step.first_producer) {
      states_[step.position] = State::Placed;
      order_.nodes.push_back(nodes_[step.position]);
      path_.pop_back();
      return;
    }
    const std::uint32_t producer = producers_.back();
    producers_.pop_back();
    if (states_[producer] == State::New) {
      open(producer);
    } else if (states_[producer] == State::Open && order_.cycle.empty()) {
      record_cycle(producer);
    }
  }

  void record_cycle(std::uint32_t start) {
    order_.cycle.push_back(nodes_[start]);
    for (auto step = path_.rbegin(); step->position != start; ++step) order_.cycle.push_back(nodes_[step->position]);
  }

  const Model& model_;
  std::span<const NodeId> nodes_;
  Positions positions_;
  std::vector<State> states_;
  std::vector<Step> path_;
  std::vector<std::uint32_t> producers_;  // those that the nodes on the path still wait for
  Order order_;
};

}  // namespace

void for_each_read(const Model& model, const Node& node, const std::function<void(ValueId)>& visit) {
  visit_reads(model, node, visit);
}

bool is_sorted(const Model& model, GraphId graph) {
  const std::vector<NodeId>& nodes = model.graphs[graph].nodes;
  const Positions positions(nodes);
  bool sorted = true;
  for (std::uint32_t position = 0; sorted && position < nodes.size(); ++position) {
    visit_reads(model, model.nodes[nodes[position]], [&](ValueId value) {
      const std::uint32_t producer = positions.of(model.values[value].producer);
      if (producer != Positions::kElsewhere && producer >= position) sorted = false;
    });
  }
  return sorted;
}

Order sort_nodes(const Model& model, GraphId graph) { return Sorter(model, graph).run(); }

}  // namespace trueshape::ir
