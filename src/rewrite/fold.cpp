// Puts constants in the place of what is computed from sizes and constants alone.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "infer/elements.hpp"
#include "report/check/requirements.hpp"
#include "report/type_text.hpp"
#include "rewrite/dead_code.hpp"
#include "rewrite/functions.hpp"
#include "rewrite/graphs.hpp"
#include "rewrite/inline_branches.hpp"
#include "rewrite/known_values.hpp"
#include "rewrite/passes.hpp"
#include "rewrite/reshape_targets.hpp"
#include "support/text.hpp"
#include "symbolic/parser.hpp"

namespace trueshape::rewrite {
namespace {

constexpr ChangeKind kFolded = {"folded", "values made constants"};
constexpr ChangeKind kTarget = {"reshape-target", "Reshapes given a constant target"};
constexpr ChangeKind kLifted = {"lifted-requirement", "requirements that no node enforces any more"};

constexpr std::string_view kShapeDependent[] = {"If", "Shape", "Size"};

class Folder {
 public:
  Folder(Draft& draft, const Coverage& coverage, infer::Analysis& analysis)
      : draft_(draft),
        model_(draft.model),
        coverage_(coverage),
        analysis_(analysis),
        known_(model_, analysis),
        is_result_(model_.values.size()) {
    for (const ir::Graph& graph : model_.graphs) {
      for (const ir::Declaration& output : graph.outputs) is_result_[output.value.index] = true;
    }
  }

  // Returns whether the node is no longer needed.
  bool fold(ir::NodeId node) {
    const ir::GraphId graph = model_.nodes[node].graph;
    if (!coverage_.covers(graph)) return false;
    if (is_standard(model_, node, "TopK")) keep_doubtful_count(node);
    if (is_known(node)) return takes_constants(model_, graph) && replace_outputs(node);
    if (is_standard(model_, node, "Reshape") && takes_constants(model_, graph)) settle_target(node);
    return false;
  }

 private:
  bool is_known(ir::NodeId node) const {
    const std::span<const ir::ValueId> outputs = model_.outputs(model_.nodes[node]);
    const auto is_open = [&](ir::ValueId output) { return output && (!known_.has(output) || kept_.contains(output)); };
    return !outputs.empty() && std::ranges::none_of(outputs, is_open) && !is_standard(model_, node, "Constant");
  }

  // ONNX's checker takes a computed count of 0, but not a constant one.
  void keep_doubtful_count(ir::NodeId top) {
    const std::span<const ir::ValueId> inputs = model_.inputs(model_.nodes[top]);
    if (inputs.size() < 2 || !inputs[1] || !known_.has(inputs[1])) return;
    const auto count = infer::settled_elements(analysis_, analysis_.main.facts, analysis_.types[inputs[1]]);
    if (count && !count->empty() && count->front().is(0)) kept_.insert(inputs[1]);
  }

  bool replace_outputs(ir::NodeId node) {
    SmallVector<ir::ValueId> outputs;
    SmallVector<ir::ConstantId> constants;
    for (const ir::ValueId output : model_.outputs(model_.nodes[node])) {
      if (!output) continue;
      // Some runtimes want a node behind each result of a graph, and this one costs no more than another.
      if (is_result_[output.index] && is_standard(model_, node, "Identity")) return false;
      outputs.push_back(output);
      constants.push_back(known_.make_constant(output));
      if (!constants.back()) return false;
    }
    for (std::size_t index = 0; index < outputs.size(); ++index) {
      const infer::Type& type = analysis_.types[outputs[index]];
      const std::string elements = report::elements_text(analysis_, type);
      draft_.note(kFolded, printable(model_.values[outputs[index]].name),
                  elements.empty() ? report::type_text(analysis_, type) : elements);
      define(outputs[index], constants[index]);
    }
    return true;
  }

  void define(ir::ValueId value, ir::ConstantId constant) {
    wire::Editor& editor = draft_.editor;
    if (!is_result_[value.index]) return editor.set_constant(value, constant);
    const ir::GraphId graph = model_.values[value].graph;
    const ir::ValueId source =
        editor.add_initializer(graph, std::string(model_.values[value].name) + "_value", constant);
    editor.add_node(graph, editor.operator_named("Identity"), {&source, 1}, {&value, 1});
  }

  void settle_target(ir::NodeId id) {
    const ir::Node node = model_.nodes[id];
    if (node.inputs.count != 2 || node.outputs.count != 1) return;
    const ir::ValueId data = model_.inputs(node)[0];
    const ir::ValueId target = model_.inputs(node)[1];
    const ir::ValueId output = model_.outputs(node)[0];
    if (!data || !target || !output || !model_.values[target].producer || known_.has(target)) return;
    if (is_standard(model_, model_.values[target].producer, "Constant")) return;
    const std::optional<infer::Ints> sizes =
        constant_target(analysis_.types[data], analysis_.types[output], analysis_.main.facts);
    if (!sizes) return;

    ir::ValueId& shared = targets_[{node.graph, {sizes->begin(), sizes->end()}}];
    if (!shared) {
      const std::int64_t rank = std::ssize(*sizes);
      const ir::ConstantId constant = wire::make_integers(model_, ElementType::Int64, {&rank, 1}, *sizes);
      shared = draft_.editor.add_initializer(node.graph, "reshape_target", constant);
    }
    draft_.editor.set_input(id, 1, shared);
    draft_.editor.drop_attribute(id, "allowzero");
    draft_.note(kTarget, label_of(model_, id), fmt::format("[{}]", fmt::join(*sizes, ", ")));
  }

  Draft& draft_;
  ir::Model& model_;
  const Coverage& coverage_;
  infer::Analysis& analysis_;
  KnownValues known_;
  std::vector<bool> is_result_;  // by value: whether it is an output of some graph
  std::set<ir::ValueId> kept_;
  std::map<std::pair<ir::GraphId, std::vector<std::int64_t>>, ir::ValueId> targets_;
};

bool enforces(const infer::Analysis& analysis, const std::string& requirement) {
  const auto parsed = sym::parse_conditions(requirement, [&](std::string_view name) {
    const infer::InputDim* dim = analysis.find_input_dim(name);
    return dim != nullptr ? std::optional(dim->dim) : std::nullopt;
  });
  return std::ranges::all_of(parsed.value, [&](const sym::Condition& condition) {
    return analysis.main.facts.decide(condition) == sym::Truth::True;
  });
}

std::set<std::string> requirements_of(infer::Analysis& analysis) {
  std::set<std::string> texts;
  for (report::InputRequirement& each : report::input_requirements(analysis)) texts.insert(std::move(each.text));
  return texts;
}

// The model may now run at sizes at which the original failed, and its results there mean nothing.
void note_lifted(Draft& draft, const std::set<std::string>& former) {
  const std::set<std::string> present = requirements_of(draft.analysis());
  for (const std::string& text : former) {
    if (!present.contains(text) && !enforces(draft.analysis(), text)) draft.note(kLifted, text);
  }
}

void fold_once(Draft& draft) {
  const std::unique_ptr<infer::Analysis> analysis = draft.analyze(infer::Purpose::Folding);
  if (!analysis->has_errors()) {
    const Coverage coverage(*analysis);
    inline_branches(draft, coverage, *analysis);
    Folder folder(draft, coverage, *analysis);
    sweep(draft, [&](ir::NodeId node) { return folder.fold(node); });
  }
  drop_uncalled_functions(draft);
  draft.refresh();
}

}  // namespace

void fold(Draft& draft) {
  const std::set<std::string> requirements = requirements_of(draft.analysis());
  // First, so that nothing is concluded from what a node requires that a runtime need not run.
  sort_graphs(draft.model);
  sweep(draft);
  drop_uncalled_functions(draft);
  fold_once(draft);
  // Each round separates the calls one level deeper.
  while (specialize_functions(draft, kShapeDependent)) fold_once(draft);
  note_lifted(draft, requirements);
}

}  // namespace trueshape::rewrite
