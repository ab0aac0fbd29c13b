#include "infer/structure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "ir/order.hpp"

namespace trueshape::infer {
namespace {

constexpr std::size_t kMaxNamedInCycle = 8;

class StructureChecker {
 public:
  explicit StructureChecker(Analysis& analysis) : analysis_(analysis), model_(analysis.model) {}

  void check_opsets() {
    for (const auto& [domain, version] : model_.opsets) {
      const int newest = analysis_.registry.newest_opset(domain);
      if (newest == 0 || version <= newest) continue;
      add(Severity::Warning, Code::NewerOpset, {}, {},
          fmt::format("opset {} of {} is newer than the rules, so those of opset {} are used", version,
                      domain.empty() ? "ai.onnx" : domain, newest));
    }
  }

  void check_graph(ir::GraphId id) {
    const ir::Graph& graph = model_.graphs[id];
    // Ids follow the order of the file, so most graphs are seen to be sorted on the way.
    bool may_be_unsorted = false;
    ir::NodeId previous{0};
    for (const ir::NodeId node_id : graph.nodes) {
      const ir::Node& node = model_.nodes[node_id];
      may_be_unsorted |= node.has_bodies || node_id < previous;
      previous = node_id;
      for (const ir::ValueId input : model_.inputs(node)) {
        if (!input) continue;
        const ir::Value& value = model_.values[input];
        may_be_unsorted |= value.producer && value.producer >= node_id;
        if (!value.is_defined()) report_undefined(node_id, input);
      }
      check_outputs(node_id);
    }
    for (const ir::Declaration& output : graph.outputs) {
      if (output.value && !model_.values[output.value].is_defined()) report_undefined(graph.owner, output.value);
    }
    if (may_be_unsorted && !ir::is_sorted(model_, id)) sort(id);
  }

 private:
  void add(Severity severity, Code code, ir::NodeId node, ir::ValueId tensor, std::string message) {
    analysis_.diagnostics.push_back({severity, code, node, tensor, std::move(message)});
  }

  void report_undefined(ir::NodeId reader, ir::ValueId value) {
    if (!undefined_.insert(value).second) return;
    add(Severity::Error, Code::UndefinedValue, reader, value,
        fmt::format("'{}' is no input, initializer or output of a node", model_.values[value].name));
  }

  void check_outputs(ir::NodeId node) {
    const std::span<const ir::ValueId> outputs = model_.outputs(model_.nodes[node]);
    for (const ir::ValueId output : outputs) {
      if (!output) continue;
      const ir::Value& value = model_.values[output];
      if (value.producer == node && !value.is_input && !value.initializer) continue;
      const char* other = value.is_input ? "an input" : value.initializer ? "an initializer" : "another node's output";
      add(Severity::Error, Code::DuplicateValue, node, output, fmt::format("'{}' is already {}", value.name, other));
    }
  }

  void sort(ir::GraphId graph) {
    ir::Order order = ir::sort_nodes(model_, graph);
    if (order.cycle.empty()) {
      const std::vector<ir::NodeId>& nodes = model_.graphs[graph].nodes;
      const auto first_moved = std::mismatch(nodes.begin(), nodes.end(), order.nodes.begin()).first;
      add(Severity::Warning, Code::UnsortedNodes, first_moved != nodes.end() ? *first_moved : ir::NodeId(), {},
          "a node stands before one whose output it reads, which ONNX forbids but ONNX Runtime accepts");
    } else {
      add(Severity::Error, Code::Cycle, order.cycle.front(), first_output(order.cycle.front()), describe(order.cycle));
    }
    analysis_.orders.resize(model_.graphs.size());
    analysis_.orders[graph] = std::move(order.nodes);
  }

  ir::ValueId first_output(ir::NodeId node) const {
    for (const ir::ValueId output : model_.outputs(model_.nodes[node])) {
      if (output) return output;
    }
    return {};
  }

  std::string describe(const std::vector<ir::NodeId>& cycle) const {
    std::string text = "the node depends on its own output: ";
    for (const ir::NodeId node : std::span(cycle).first(std::min(cycle.size(), kMaxNamedInCycle))) {
      text += fmt::format("'{}' -> ", model_.values[first_output(node)].name);
    }
    if (cycle.size() > kMaxNamedInCycle) text += "... -> ";
    return text + fmt::format("'{}'", model_.values[first_output(cycle.front())].name);
  }

  Analysis& analysis_;
  const ir::Model& model_;
  std::set<ir::ValueId> undefined_;
};

// Most models are seen to be sound without a walk over their nodes.
bool is_plainly_sound(const ir::Model& model) {
  if (model.is_edited || model.repeats_outputs || model.graphs.size() > 1) return false;
  return std::ranges::all_of(model.values, [](const ir::Value& value) {
    return static_cast<bool>(value.producer) != (value.is_input || value.initializer);
  });
}

}  // namespace

void check_structure(Analysis& analysis) {
  StructureChecker checker(analysis);
  checker.check_opsets();
  if (is_plainly_sound(analysis.model)) return;
  for (ir::GraphId graph{0}; graph.index < analysis.model.graphs.size(); ++graph.index) checker.check_graph(graph);
}

}  // namespace trueshape::infer
