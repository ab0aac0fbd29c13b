#include "batch/steps.hpp"

#include <algorithm>
#include <set>

#include "ir/imports.hpp"
#include "ir/order.hpp"
#include "wire/attributes.hpp"

namespace trueshape::batch {
namespace {

using ops::Flow;

// A loop may cut a value into slices along an axis, or stack them along a new one.
struct Stacking {
  std::optional<std::int64_t> source_axis;
  std::optional<std::int64_t> target_axis;
};

std::int64_t entry_of(std::span<const ir::Attribute> attributes, std::string_view list, std::size_t index) {
  const ir::Attribute* attribute = ir::find_attribute(attributes, list);
  const SmallVector<std::int64_t> numbers = attribute != nullptr ? wire::read_ints(*attribute) : infer::Ints();
  return index < numbers.size() ? numbers[index] : 0;
}

class Lister {
 public:
  explicit Lister(const infer::Analysis& analysis)
      : analysis_(analysis), model_(analysis.model), is_listed_(model_.graphs.size()) {
    for (const infer::Diagnostic& diagnostic : analysis.diagnostics) {
      if (diagnostic.severity == infer::Severity::Error || diagnostic.may_not_run) faulty_.insert(diagnostic.node);
    }
  }

  std::vector<Step> list() {
    add_graph(model_.main);
    return std::move(steps_);
  }

 private:
  bool runs(ir::GraphId graph) const { return graph == model_.main || analysis_.was_visited[graph.index]; }

  void add_graph(ir::GraphId graph) {
    if (is_listed_[graph.index]) return;
    is_listed_[graph.index] = true;
    for (const ir::NodeId node : analysis_.nodes_in_order(graph)) add_node(node);
  }

  void add_node(ir::NodeId id) {
    const ir::Node& node = model_.nodes[id];
    const ir::Operator& op = model_.operators[node.op];
    if (node.has_bodies) {
      if (!op.domain.empty() || !add_control_flow(id, op.name)) add_opaque(id);
    } else if (const ir::GraphId body = called_body(node.op); body && fits_call(node, body)) {
      add_call(id, body);
    } else {
      const std::span<const ir::ValueId> outputs = model_.outputs(node);
      const bool fails = faulty_.contains(id);
      add({id, inputs_of(id), {outputs.begin(), outputs.end()}, fails ? Flow() : ops::flow_of(analysis_, id)});
    }
  }

  void add(Step step) {
    step.never_runs |= !runs(model_.nodes[step.node].graph);
    steps_.push_back(std::move(step));
  }

  std::vector<Port> inputs_of(ir::NodeId node) const {
    std::vector<Port> ports;
    for (const ir::ValueId value : model_.inputs(model_.nodes[node])) ports.push_back({value, {}, ports.size()});
    return ports;
  }

  std::vector<Port> results_of(ir::GraphId body) const {
    std::vector<Port> ports;
    for (const ir::Declaration& output : model_.graphs[body].outputs) {
      ports.push_back({output.value, body, ports.size()});
    }
    return ports;
  }

  std::vector<ir::ValueId> parameters_of(ir::GraphId body) const {
    std::vector<ir::ValueId> values;
    for (const ir::Declaration& input : model_.graphs[body].inputs) {
      if (!input.value || !model_.values[input.value].initializer) values.push_back(input.value);
    }
    return values;
  }

  ir::GraphId body_of(ir::NodeId node, std::string_view name) const {
    const ir::Attribute* attribute = ir::find_attribute(model_.attributes(model_.nodes[node]), name);
    return attribute != nullptr ? attribute->graph : ir::GraphId();
  }

  ir::GraphId called_body(ir::OperatorId op) const {
    const ir::Function* function = callees_[op];
    return function != nullptr && runs(function->body) ? function->body : ir::GraphId();
  }

  bool fits_call(const ir::Node& node, ir::GraphId body) const {
    return node.inputs.count <= model_.graphs[body].inputs.size() &&
           node.outputs.count <= model_.graphs[body].outputs.size();
  }

  // Each axis gets its position in a slice as its label. Empty where the rank is not known.
  std::optional<ops::Labels> labels_of(ir::ValueId value, std::optional<std::int64_t> stacked, Flow& flow) const {
    const infer::Shape* shape = value ? analysis_.types[value].shape : nullptr;
    if (shape == nullptr || shape->dims.size() >= ops::kMaxLabels) return std::nullopt;
    const auto rank = static_cast<std::int64_t>(shape->dims.size());
    const std::int64_t extra = !stacked ? rank : *stacked + (*stacked < 0 ? rank : 0);
    ops::Labels labels;
    for (std::int64_t axis = 0; axis < rank; ++axis) {
      labels.push_back(axis == extra ? ops::kNoLabel : static_cast<ops::Label>(axis - (axis > extra ? 1 : 0)));
    }
    if (stacked.value_or(0) != 0) flow.required = ops::kEveryLabel;  // an attribute counts on every axis
    return labels;
  }

  // `steering` are the values that decide whether, or how often, the sources are handed over.
  void hand_over(ir::NodeId node, const std::vector<Port>& sources, const std::vector<ir::ValueId>& targets,
                 const std::vector<ir::ValueId>& steering = {}, Stacking stacking = {}) {
    Step step{node, sources, targets, {.kind = Flow::Kind::Labelled}, true};
    Flow& flow = step.flow;
    std::optional<std::size_t> rank;
    const auto describe = [&](ir::ValueId value, std::optional<std::int64_t> stacked) {
      const std::optional<ops::Labels> labels = labels_of(value, stacked, flow);
      const std::size_t own = labels ? labels->size() - (stacked ? 1 : 0) : 0;
      if (value && (!labels || rank.value_or(own) != own)) flow.kind = Flow::Kind::Unknown;
      if (value) rank = own;
      return labels.value_or(ops::Labels());
    };
    for (const Port& source : sources) flow.inputs.push_back(describe(source.value, stacking.source_axis));
    for (const ir::ValueId target : targets) flow.outputs.push_back(describe(target, stacking.target_axis));
    for (const ir::ValueId value : steering) {
      step.inputs.push_back({value});
      flow.inputs.emplace_back();
    }
    flow.broadcasts.resize(step.inputs.size());
    add(std::move(step));
  }

  // Values that a node reads, and that come out of it in no other form.
  void consume(ir::NodeId node, const std::vector<Port>& ports, bool never_runs = false) {
    add({node,
         ports,
         {},
         {.kind = Flow::Kind::Labelled, .inputs = std::vector<ops::Labels>(ports.size())},
         true,
         never_runs});
  }

  bool add_control_flow(ir::NodeId node, std::string_view name) {
    if (name == "If") return add_branches(node);
    const ir::GraphId body = body_of(node, "body");
    if (!body || !runs(body)) return false;
    if (name == "Loop") return add_loop(node, body);
    return name == "Scan" && ir::opset_of(model_, body) >= 9 && add_scan(node, body);
  }

  bool add_branches(ir::NodeId node) {
    const std::span<const ir::ValueId> outputs = model_.outputs(model_.nodes[node]);
    const std::vector<Port> condition = inputs_of(node);
    const ir::GraphId bodies[] = {body_of(node, "then_branch"), body_of(node, "else_branch")};
    const auto fits = [&](ir::GraphId body) { return body && model_.graphs[body].outputs.size() == outputs.size(); };
    if (condition.size() != 1 || !std::ranges::all_of(bodies, fits)) return false;

    consume(node, condition);
    std::vector<std::vector<Port>> results;
    for (const ir::GraphId body : bodies) {
      add_graph(body);
      runs(body) ? results.push_back(results_of(body)) : consume(node, results_of(body), true);
    }
    for (std::size_t index = 0; index < outputs.size(); ++index) {
      std::vector<Port> sources;
      for (const std::vector<Port>& branch : results) sources.push_back(branch[index]);
      hand_over(node, sources, {outputs[index]}, {condition[0].value});
      if (results.size() < 2) steps_.back().flow.required = ops::kEveryLabel;
    }
    return true;
  }

  bool add_loop(ir::NodeId node, ir::GraphId body) {
    const std::vector<Port> inputs = inputs_of(node);
    const std::vector<Port> results = results_of(body);
    const std::vector<ir::ValueId> parameters = parameters_of(body);
    const std::span<const ir::ValueId> outputs = model_.outputs(model_.nodes[node]);
    if (inputs.size() < 2 || parameters.size() != inputs.size() || results.size() != outputs.size() + 1) return false;
    const std::size_t states = inputs.size() - 2;
    if (states > outputs.size()) return false;

    consume(node, {inputs[0], inputs[1]});
    for (std::size_t index = 0; index < states; ++index) {
      hand_over(node, {inputs[index + 2]}, {parameters[index + 2], outputs[index]});
    }
    add_graph(body);
    consume(node, {results[0]});
    const std::vector<ir::ValueId> steering = {inputs[0].value, inputs[1].value, results[0].value};
    for (std::size_t index = 0; index < outputs.size(); ++index) {
      index < states ? hand_over(node, {results[index + 1]}, {parameters[index + 2], outputs[index]}, steering)
                     : hand_over(node, {results[index + 1]}, {outputs[index]}, steering, {.target_axis = 0});
    }
    return true;
  }

  bool add_scan(ir::NodeId node, ir::GraphId body) {
    const std::vector<Port> inputs = inputs_of(node);
    const std::vector<Port> results = results_of(body);
    const std::vector<ir::ValueId> parameters = parameters_of(body);
    const std::span<const ir::ValueId> outputs = model_.outputs(model_.nodes[node]);
    const std::span<const ir::Attribute> attributes = model_.attributes(model_.nodes[node]);
    const ir::Attribute* scanned = ir::find_attribute(attributes, "num_scan_inputs");
    if (scanned == nullptr || std::ranges::any_of(attributes, &ir::Attribute::is_reference)) return false;
    const std::size_t states = inputs.size() - static_cast<std::size_t>(scanned->integer);
    if (parameters.size() != inputs.size() || results.size() != outputs.size()) return false;
    if (states > std::min(inputs.size(), outputs.size())) return false;

    for (std::size_t index = 0; index < inputs.size(); ++index) {
      index < states ? hand_over(node, {inputs[index]}, {parameters[index], outputs[index]})
                     : hand_over(node, {inputs[index]}, {parameters[index]}, {},
                                 {.source_axis = entry_of(attributes, "scan_input_axes", index - states)});
    }
    add_graph(body);
    for (std::size_t index = 0; index < outputs.size(); ++index) {
      index < states ? hand_over(node, {results[index]}, {parameters[index], outputs[index]})
                     : hand_over(node, {results[index]}, {outputs[index]}, {},
                                 {.target_axis = entry_of(attributes, "scan_output_axes", index - states)});
    }
    return true;
  }

  void add_call(ir::NodeId node, ir::GraphId body) {
    for (const Port& input : inputs_of(node)) {
      if (input.value) hand_over(node, {input}, {model_.graphs[body].inputs[input.index].value});
    }
    add_graph(body);
    const std::span<const ir::ValueId> outputs = model_.outputs(model_.nodes[node]);
    const std::vector<Port> results = results_of(body);
    for (std::size_t index = 0; index < outputs.size(); ++index) hand_over(node, {results[index]}, {outputs[index]});
  }

  // Nothing is known of how the node uses its bodies.
  void add_opaque(ir::NodeId node) {
    const std::span<const ir::ValueId> outputs = model_.outputs(model_.nodes[node]);
    std::vector<Port> sources = inputs_of(node);
    for (const ir::Attribute& attribute : model_.attributes(model_.nodes[node])) {
      if (!attribute.graph) continue;
      add({node, inputs_of(node), parameters_of(attribute.graph), {}, true});
      add_graph(attribute.graph);
      const std::vector<Port> results = results_of(attribute.graph);
      sources.insert(sources.end(), results.begin(), results.end());
    }
    // A body that inference did not enter passes on nothing of what it reads.
    ir::for_each_read(model_, model_.nodes[node], [&](ir::ValueId value) { sources.push_back({value}); });
    add({node, sources, {outputs.begin(), outputs.end()}, {}, true});
  }

  const infer::Analysis& analysis_;
  const ir::Model& model_;
  ir::Callees callees_ = ir::callees_of(model_);
  std::vector<bool> is_listed_;  // by graph
  std::set<ir::NodeId> faulty_;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Step> steps_of(const infer::Analysis& analysis) { return Lister(analysis).list(); }

}  // namespace trueshape::batch
