#include "rewrite/inline_branches.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "rewrite/graphs.hpp"
#include "support/text.hpp"

namespace trueshape::rewrite {
namespace {

constexpr ChangeKind kInlined = {"inlined-if", "Ifs replaced by one branch"};
constexpr ChangeKind kRenamed = {"renamed", "names from a branch that were already taken"};

// The first opsets in which Identity takes a value of each kind.
constexpr std::int64_t kIdentityOfSequence = 14;
constexpr std::int64_t kIdentityOfAny = 16;

using NameCounts = std::unordered_map<std::string_view, int>;

class Inliner {
 public:
  Inliner(Draft& draft, const Coverage& coverage, const infer::Analysis& analysis)
      : draft_(draft), model_(draft.model), coverage_(coverage), analysis_(analysis), heirs_(model_.values.size()) {}

  // The main graph or a function: each has its own names.
  void inline_all(ir::GraphId root) {
    value_names_.clear();
    node_names_.clear();
    count_names(root, 1);
    inline_in(root);
    redirect_reads(root);
  }

 private:
  void count_names(ir::GraphId id, int step) {
    const ir::Graph& graph = model_.graphs[id];
    const auto count = [&](ir::ValueId value) {
      if (value) value_names_[model_.values[value].name] += step;
    };
    for (const ir::Declaration& input : graph.inputs) {
      if (!model_.values[input.value].initializer) count(input.value);
    }
    std::ranges::for_each(graph.initializers, count);
    for (const ir::NodeId node : graph.nodes) {
      node_names_[model_.nodes[node].name] += step;
      std::ranges::for_each(model_.outputs(model_.nodes[node]), count);
      for_each_body(model_, node, [&](ir::GraphId body) { count_names(body, step); });
    }
  }

  void inline_in(ir::GraphId graph) {
    if (!coverage_.covers(graph)) return;
    for (const ir::NodeId node : std::exchange(model_.graphs[graph].nodes, {})) {
      for_each_body(model_, node, [&](ir::GraphId body) { inline_in(body); });
      const ir::GraphId branch = coverage_.branch_taken(node);
      if (branch && can_inline(node, branch)) {
        replace(node, branch);
      } else {
        model_.graphs[graph].nodes.push_back(node);
      }
    }
  }

  bool can_inline(ir::NodeId id, ir::GraphId branch) const {
    const ir::Node& node = model_.nodes[id];
    if (!model_.graphs[branch].initializers.empty() && !takes_constants(model_, node.graph)) return false;
    const std::int64_t opset = opset_of(model_, node.graph);
    for (std::size_t index = 0; index < node.outputs.count; ++index) {
      const ir::ValueId result = model_.graphs[branch].outputs[index].value;
      const ir::TypeKind kind = analysis_.types[result].kind;
      const bool can_copy = kind == ir::TypeKind::Tensor ||
                            opset >= (kind == ir::TypeKind::Sequence ? kIdentityOfSequence : kIdentityOfAny);
      if (!can_copy && !can_hand_over(branch, index)) return false;
    }
    return true;
  }

  // Whether the node that yields this result of the branch can yield the If's output instead.
  bool can_hand_over(ir::GraphId branch, std::size_t index) const {
    const std::span<const ir::Declaration> results = model_.graphs[branch].outputs;
    const ir::Value& value = model_.values[results[index].value];
    const auto first = std::ranges::find(results, results[index].value, &ir::Declaration::value);
    return value.graph == branch && value.producer && std::cmp_equal(first - results.begin(), index);
  }

  void replace(ir::NodeId node, ir::GraphId branch) {
    const ir::GraphId graph = model_.nodes[node].graph;
    const bool is_then = ir::find_attribute(model_.attributes(model_.nodes[node]), "then_branch")->graph == branch;
    draft_.note(kInlined, label_of(model_, node), is_then ? "then_branch" : "else_branch");
    for_each_body(model_, node, [&](ir::GraphId body) {
      if (body != branch) count_names(body, -1);
    });
    --node_names_[model_.nodes[node].name];

    const SmallVector<ir::ValueId> outputs(model_.outputs(model_.nodes[node]));
    std::vector<std::pair<ir::ValueId, ir::ValueId>> copies;
    SmallVector<bool> is_handed_over;
    for (std::size_t index = 0; index < outputs.size(); ++index) is_handed_over.push_back(can_hand_over(branch, index));
    for (std::size_t index = 0; index < outputs.size(); ++index) {
      const ir::ValueId result = model_.graphs[branch].outputs[index].value;
      if (!outputs[index]) continue;
      if (is_handed_over[index]) {
        hand_over(result, outputs[index]);
      } else {
        copies.emplace_back(result, outputs[index]);
      }
    }
    hoist(branch, graph);
    for (const auto& [result, output] : copies) {
      draft_.editor.add_node(graph, draft_.editor.operator_named("Identity"), {&result, 1}, {&output, 1});
    }
    discard_node(model_, node);
  }

  void hand_over(ir::ValueId result, ir::ValueId output) {
    const ir::NodeId producer = model_.values[result].producer;
    SmallVector<ir::ValueId> outputs(model_.outputs(model_.nodes[producer]));
    std::replace(outputs.begin(), outputs.end(), result, output);
    draft_.editor.set_outputs(producer, outputs);
    heirs_[result] = output;
    --value_names_[model_.values[result].name];
    // An operator with no rule has only this to go by.
    const std::string_view declared = std::exchange(model_.values[result].declared, {});
    if (!declared.empty()) model_.values[output].declared = declared;
  }

  void hoist(ir::GraphId branch, ir::GraphId graph) {
    for (const ir::ValueId id : std::exchange(model_.graphs[branch].initializers, {})) {
      hoist_value(id, graph);
      model_.values[id].is_input = false;
      draft_.editor.set_constant(id, std::exchange(model_.values[id].initializer, {}));
    }
    for (const ir::Declaration& entry : model_.graphs[branch].value_infos)
      model_.graphs[graph].value_infos.push_back(entry);
    for (const ir::NodeId id : std::exchange(model_.graphs[branch].nodes, {})) {
      ir::Node& node = model_.nodes[id];
      node.graph = graph;
      if (!node.name.empty() && node_names_[node.name] > 1) {
        node.name = other_name(node.name, node_names_);
        node.edited = true;
      }
      for (const ir::ValueId output : model_.outputs(node)) {
        if (output && model_.values[output].graph == branch) hoist_value(output, graph);
      }
      for_each_body(model_, id, [&](ir::GraphId body) { model_.graphs[body].parent = graph; });
      model_.graphs[graph].nodes.push_back(id);
    }
  }

  void hoist_value(ir::ValueId value, ir::GraphId graph) {
    model_.values[value].graph = graph;
    const std::string_view name = model_.values[value].name;
    if (value_names_[name] > 1) draft_.editor.rename(value, other_name(name, value_names_));
  }

  std::string_view other_name(std::string_view name, NameCounts& counts) {
    --counts[name];
    const std::string_view other = draft_.editor.unique_name(name);
    draft_.note(kRenamed, printable(name), printable(other));
    return other;
  }

  ir::ValueId heir_of(ir::ValueId value) const {
    while (value && heirs_[value]) value = heirs_[value];
    return value;
  }

  void redirect_reads(ir::GraphId graph) {
    for (const ir::NodeId node : model_.graphs[graph].nodes) {
      for (std::size_t index = 0; index < model_.nodes[node].inputs.count; ++index) {
        const ir::ValueId input = model_.inputs(model_.nodes[node])[index];
        if (input && heirs_[input]) draft_.editor.set_input(node, index, heir_of(input));
      }
      for_each_body(model_, node, [&](ir::GraphId body) { redirect_reads(body); });
    }
    for (ir::Declaration& output : model_.graphs[graph].outputs) output.value = heir_of(output.value);
  }

  Draft& draft_;
  ir::Model& model_;
  const Coverage& coverage_;
  const infer::Analysis& analysis_;
  Store<ir::Value, ir::ValueId> heirs_;  // the If's output that took the place of a branch's result
  NameCounts value_names_;               // how many definitions each name has, in any scope
  NameCounts node_names_;
};

}  // namespace

void inline_branches(Draft& draft, const Coverage& coverage, const infer::Analysis& analysis) {
  const ir::Model& model = draft.model;
  if (model.graphs.size() == 1 || has_graph_lists(model)) return;
  Inliner inliner(draft, coverage, analysis);
  inliner.inline_all(model.main);
  for (const ir::Function& function : model.functions) inliner.inline_all(function.body);
}

}  // namespace trueshape::rewrite
