#include "infer/hazards.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "infer/context.hpp"
#include "infer/engine.hpp"
#include "ir/imports.hpp"
#include "ir/order.hpp"
#include "wire/types.hpp"

namespace trueshape::infer {
namespace {

// Returns whether anything was taken out. What contradicts the declaration stays, as that has to be replaced.
bool keep_to_declared(ir::DeclaredType& type, const ir::DeclaredType& declared) {
  if (type.item) {
    const ir::DeclaredType nothing;
    return keep_to_declared(*type.item, declared.item ? *declared.item : nothing);
  }
  if (!type.has_shape) return false;
  if (!declared.has_shape) {
    type.has_shape = false;
    type.dims.clear();
    return true;
  }
  if (declared.dims.size() != type.dims.size()) return false;
  bool has_lost = false;
  for (std::size_t axis = 0; axis < type.dims.size(); ++axis) {
    if (type.dims[axis].value < 0 || declared.dims[axis].value >= 0) continue;
    type.dims[axis].value = -1;
    has_lost = true;
  }
  return has_lost;
}

// A runtime follows the elements of a short list too, which may be the sizes of another tensor.
bool may_hold_sizes(const ir::DeclaredType& type) {
  return type.dims.empty() || (type.dims.size() == 1 && type.dims[0].value >= 0);
}

// Walks against the flow of data, as far as the model leaves something undeclared.
class Withholder {
 public:
  Withholder(Analysis& analysis, wire::Annotations& annotations)
      : analysis_(analysis),
        model_(analysis.model),
        arena_(analysis.store.arena()),
        annotations_(annotations),
        callees_(ir::callees_of(model_)),
        was_reached_(model_.values.size()) {
    for (const ir::Graph& graph : model_.graphs) {
      for (const ir::NodeId node : graph.nodes) {
        if (const ir::Function* callee = callees_[model_.nodes[node].op]) callers_[callee->body].push_back(node);
      }
    }
  }

  std::vector<ir::ValueId> withhold(const std::vector<Hazard>& hazards) && {
    for (const Hazard& hazard : hazards) {
      if (hazard.kind != Hazard::Kind::EmptyResult || !has_declared_shape(hazard.value)) reach(hazard.value);
    }
    reach_measured(hazards);
    while (!pending_.empty()) {
      const ir::ValueId value = pending_.back();
      pending_.pop_back();
      if (!is_given(model_.values[value]) && trim(value)) reach_sources(model_.values[value]);
    }
    std::sort(withheld_.begin(), withheld_.end());
    return std::move(withheld_);
  }

 private:
  // What is made to the measure of a size that the runtime infers wrongly would clash with it, if stated truly.
  void reach_measured(const std::vector<Hazard>& hazards) {
    enum class Bearing : std::uint8_t { None, Follows, Measures };
    Store<ir::Value, Bearing> bearings(model_.values.size());
    const std::set<ir::NodeId> sources = misjudged_nodes(hazards);
    std::set<ir::GraphId> graphs;
    for (const ir::NodeId node : sources) graphs.insert(model_.nodes[node].graph);
    for (const ir::GraphId graph : graphs) {
      for (const ir::NodeId id : analysis_.nodes_in_order(graph)) {
        const ir::Node& node = model_.nodes[id];
        Bearing bearing = sources.contains(id) ? Bearing::Follows : Bearing::None;
        ir::for_each_read(model_, node, [&](ir::ValueId input) { bearing = std::max(bearing, bearings[input]); });
        if (bearing != Bearing::None && may_measure(node)) bearing = Bearing::Measures;
        for (const ir::ValueId output : model_.outputs(node)) {
          if (output) bearings[output] = bearing;
          if (bearing == Bearing::Measures) reach(output);
        }
      }
    }
  }

  // With the nodes whose bodies or functions hold them.
  std::set<ir::NodeId> misjudged_nodes(const std::vector<Hazard>& hazards) {
    std::vector<ir::NodeId> pending;
    for (const Hazard& hazard : hazards) {
      if (hazard.kind == Hazard::Kind::OtherSize) pending.push_back(hazard.node);
    }
    std::set<ir::NodeId> nodes;
    std::set<ir::GraphId> graphs;
    while (!pending.empty()) {
      const ir::GraphId graph = model_.nodes[pending.back()].graph;
      nodes.insert(pending.back());
      pending.pop_back();
      if (!graphs.insert(graph).second) continue;
      if (const ir::NodeId owner = model_.graphs[graph].owner) pending.push_back(owner);
      pending.insert(pending.end(), callers_[graph].begin(), callers_[graph].end());
    }
    return nodes;
  }

  bool may_measure(const ir::Node& node) const {
    const std::string_view name = model_.operators[node.op].name;
    return name == "Shape" || name == "Size" || node.has_bodies || callees_[node.op] != nullptr;
  }

  // The runtime has its shape from the file, whatever is written.
  bool is_given(const ir::Value& value) const {
    if (!value.producer) return value.initializer || value.graph == model_.main;
    return model_.operators[model_.nodes[value.producer].op].name == "Constant";
  }

  bool has_declared_shape(ir::ValueId value) const {
    ir::DeclaredType type = wire::decode_type(annotations_[value]);
    return type.has_shape && !keep_to_declared(type, wire::decode_type(model_.values[value].declared));
  }

  // Returns whether the runtime could learn more of the value from its sources.
  bool trim(ir::ValueId value) {
    ir::DeclaredType type = wire::decode_type(annotations_[value]);
    if (!keep_to_declared(type, wire::decode_type(model_.values[value].declared))) {
      return !type.has_shape || may_hold_sizes(type);
    }
    annotations_[value] = wire::encode_type(type, arena_);
    withheld_.push_back(value);
    return true;
  }

  void reach_sources(const ir::Value& value) {
    if (value.producer) {
      const ir::Node& node = model_.nodes[value.producer];
      reach_inputs(value.producer);
      if (const ir::Function* callee = callees_[node.op]) reach_outputs(callee->body);
      for (const ir::Attribute& attribute : model_.attributes(node)) {
        if (attribute.graph) reach_outputs(attribute.graph);
      }
    } else if (const ir::NodeId owner = model_.graphs[value.graph].owner) {
      // A Loop tells its body no shapes, since they may change.
      if (model_.operators[model_.nodes[owner].op].name != "Loop") reach_inputs(owner);
    } else {
      for (const ir::NodeId caller : std::exchange(callers_[value.graph], {})) reach_inputs(caller);
    }
  }

  void reach_inputs(ir::NodeId node) {
    for (const ir::ValueId input : model_.inputs(model_.nodes[node])) reach(input);
  }

  void reach_outputs(ir::GraphId graph) {
    for (const ir::Declaration& output : model_.graphs[graph].outputs) reach(output.value);
  }

  void reach(ir::ValueId value) {
    if (!value || was_reached_[value.index]) return;
    was_reached_[value.index] = true;
    pending_.push_back(value);
  }

  const Analysis& analysis_;
  const ir::Model& model_;
  Arena& arena_;
  wire::Annotations& annotations_;
  ir::Callees callees_;
  std::map<ir::GraphId, std::vector<ir::NodeId>> callers_;  // of each function whose inputs were not reached yet
  std::vector<bool> was_reached_;
  std::vector<ir::ValueId> pending_;
  std::vector<ir::ValueId> withheld_;
};

void note_input(Context& op, Hazard::Kind kind, std::size_t input, const sym::Condition& agreement) {
  Analysis& analysis = op.engine().analysis();
  const ir::ValueId value = analysis.model.inputs(analysis.model.nodes[op.node()])[input];
  note_hazard(analysis, op.engine().scope(), {kind, op.node(), value, agreement});
}

bool has_static_inputs(const Analysis& analysis) {
  return std::ranges::all_of(analysis.model.graphs[analysis.model.main].inputs, [&](const ir::Declaration& input) {
    const Shape* shape = input.value ? analysis.types[input.value].shape : nullptr;
    return shape != nullptr && std::ranges::all_of(shape->dims, &Dim::is_constant);
  });
}

}  // namespace

bool collects_hazards(const Analysis& analysis, const Scope& scope) {
  const bool is_wanted = analysis.purpose == Purpose::Shapes || analysis.purpose == Purpose::Loading;
  return is_wanted && (!scope.is_trial || scope.is_never_taken);
}

void note_hazard(Analysis& analysis, const Scope& scope, Hazard hazard) {
  if (!hazard.value || !collects_hazards(analysis, scope)) return;
  hazard.agreement = sym::map_sides(hazard.agreement, [&](Dim side) { return scope.facts.present(side); });
  hazard.is_never_reached = scope.is_never_taken;
  analysis.hazards.push_back(hazard);
}

void note_rejection(Context& op, std::size_t input, const sym::Condition& agreement) {
  note_input(op, Hazard::Kind::Rejected, input, agreement);
}

bool follows_spec(Context& op, const sym::Condition& agreement) {
  note_input(op, Hazard::Kind::OtherSize, 0, agreement);
  return op.engine().analysis().purpose == Purpose::Loading;
}

void note_fault(Analysis& analysis, const Scope& scope, const Diagnostic& fault) {
  // ONNX's inference looks at neither indices nor the room for a window.
  if (!fault.node || fault.code == Code::IndexOutOfRange || fault.code == Code::WindowTooLarge) return;
  for (const ir::ValueId input : analysis.model.inputs(analysis.model.nodes[fault.node])) {
    note_hazard(analysis, scope, {Hazard::Kind::Rejected, fault.node, input, fault.refuted});
  }
}

std::vector<Hazard> live_hazards(const Analysis& analysis) {
  std::vector<Hazard> hazards = analysis.hazards;
  std::erase_if(hazards, [&](const Hazard& hazard) {
    const sym::Condition stated = sym::map_sides(hazard.agreement, [&](Dim side) { return analysis.stated(side); });
    return !sym::symbols_in(stated).empty() || sym::evaluate(stated, {}) != false;
  });
  return hazards;
}

std::vector<ir::ValueId> withhold_at_hazards(Analysis& analysis, wire::Annotations& annotations) {
  if (analysis.hazards.empty()) return {};
  std::vector<Hazard> hazards = live_hazards(analysis);
  // Of a static model, the runtime's optimizer finds every size by itself. A clash is then fatal only in a body.
  if (analysis.model.graphs.size() == 1 && has_static_inputs(analysis)) {
    std::erase_if(hazards, [](const Hazard& hazard) { return hazard.kind == Hazard::Kind::OtherSize; });
  }
  if (hazards.empty()) return {};
  return Withholder(analysis, annotations).withhold(hazards);
}

}  // namespace trueshape::infer
