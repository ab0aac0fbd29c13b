#include "rewrite/dead_code.hpp"

#include <algorithm>
#include <climits>

#include "infer/inputs.hpp"
#include "report/names.hpp"
#include "rewrite/passes.hpp"
#include "support/text.hpp"

namespace trueshape::rewrite {
namespace {

constexpr ChangeKind kDroppedNode = {"dropped-node", "nodes dropped"};
constexpr ChangeKind kDroppedInitializer = {"dropped-initializer", "initializers dropped"};

class Sweeper {
 public:
  Sweeper(Draft& draft, const Replacer& replace) : draft_(draft), model_(draft.model), replace_(replace) {
    const ir::Callees callees = ir::callees_of(model_);
    for (ir::OperatorId id{0}; id.index < model_.operators.size(); ++id.index) {
      const ir::Operator& op = model_.operators[id];
      is_unknown_.push_back(draft.rules.find(op.domain, op.name, INT_MAX) == nullptr && callees[id] == nullptr);
    }
  }

  void sweep_all() && {
    sweep(model_.main);
    for (const ir::Function& function : model_.functions) sweep(function.body);
  }

 private:
  // From the last node to the first, so that all the readers of a value come before its producer.
  void sweep(ir::GraphId graph) {
    for (const ir::Declaration& output : model_.graphs[graph].outputs) mark(output.value);
    const std::vector<ir::NodeId> nodes = std::exchange(model_.graphs[graph].nodes, {});
    std::vector<ir::NodeId> kept;
    std::vector<ir::NodeId> dropped;
    for (std::size_t index = nodes.size(); index-- > 0;) {
      const ir::NodeId node = nodes[index];
      const bool stays = is_needed(node) && !(replace_ && replace_(node));
      (stays ? kept : dropped).push_back(node);
      if (!stays) continue;
      for (const ir::ValueId input : model_.inputs(model_.nodes[node])) mark(input);
      for_each_body(model_, node, [&](ir::GraphId body) { sweep(body); });
    }
    std::vector<ir::NodeId>& listed = model_.graphs[graph].nodes;
    // Those that a replacement added, which read only constants.
    for (const ir::NodeId added : listed) {
      for (const ir::ValueId input : model_.inputs(model_.nodes[added])) mark(input);
    }
    listed.insert(listed.end(), kept.rbegin(), kept.rend());
    std::for_each(dropped.rbegin(), dropped.rend(), [&](ir::NodeId node) { drop(node); });
    drop_initializers(graph);
  }

  // An operator with no rule may do more than yield its outputs.
  bool is_needed(ir::NodeId id) const {
    const ir::Node& node = model_.nodes[id];
    if (node.op.index < is_unknown_.size() && is_unknown_[node.op.index]) return true;
    return std::ranges::any_of(model_.outputs(node), [&](ir::ValueId output) { return is_read(output); });
  }

  bool is_read(ir::ValueId value) const { return value.index < is_read_.size() && is_read_[value.index]; }

  void mark(ir::ValueId value) {
    if (!value) return;
    is_read_.resize(model_.values.size());
    is_read_[value.index] = true;
  }

  void drop(ir::NodeId id) {
    draft_.note(kDroppedNode, label_of(model_, id), report::operator_text(model_, id));
    discard_node(model_, id);
  }

  void drop_initializers(ir::GraphId graph) {
    draft_.editor.drop_initializers(graph, [&](ir::ValueId id) {
      ir::Value& value = model_.values[id];
      const bool is_interface = graph == model_.main ? infer::is_free_input(model_, id, {}) : value.is_input;
      if (is_read(id) || is_interface) return false;
      draft_.note(kDroppedInitializer, printable(value.name));
      value.declared = {};
      return true;
    });
  }

  Draft& draft_;
  ir::Model& model_;
  const Replacer& replace_;
  std::vector<bool> is_unknown_;  // by operator
  std::vector<bool> is_read_;     // by value
};

}  // namespace

void sweep(Draft& draft, const Replacer& replace) { Sweeper(draft, replace).sweep_all(); }

void drop_dead_code(Draft& draft) {
  sort_graphs(draft.model);
  sweep(draft);
  draft.refresh();
}

}  // namespace trueshape::rewrite
