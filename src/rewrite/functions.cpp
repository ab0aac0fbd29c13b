#include "rewrite/functions.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "infer/call_cache.hpp"
#include "ir/imports.hpp"
#include "support/text.hpp"

namespace trueshape::rewrite {
namespace {

constexpr ChangeKind kCopied = {"copied-function", "functions copied for calls with other shapes"};
constexpr ChangeKind kDropped = {"dropped-function", "functions dropped"};

// Functions that call each other can stand for a huge graph. Past this, they stay shared.
constexpr std::size_t kMostNodes = 1'000'000;

// The functions that the main graph reaches, each with its calls.
class CallGraph {
 public:
  explicit CallGraph(const ir::Model& model) : model_(model), calls_(model.functions.size()) {
    const ir::Callees callees = ir::callees_of(model);
    nodes_ = model.graphs[model.main].nodes;
    const auto enter = [&](ir::GraphId graph) {
      nodes_.insert(nodes_.end(), model.graphs[graph].nodes.begin(), model.graphs[graph].nodes.end());
    };
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way
    for (std::size_t next = 0; next < nodes_.size(); ++next) {
      const ir::NodeId node = nodes_[next];
      for_each_body(model, node, enter);
      const ir::Function* callee = callees[model.nodes[node].op];
      if (callee == nullptr) continue;
      std::vector<ir::NodeId>& calls = calls_[callee - model.functions.data()];
      if (calls.empty()) enter(callee->body);
      calls.push_back(node);
    }
  }

  const std::vector<ir::NodeId>& calls_of(std::size_t function) const { return calls_[function]; }

  // Themselves, or through the functions that they call.
  std::set<std::size_t> functions_using(std::span<const std::string_view> operators) const {
    std::vector<ir::NodeId> pending = nodes_;
    std::erase_if(pending, [&](ir::NodeId node) { return !is_among(model_, node, operators); });
    std::map<ir::GraphId, std::size_t> by_body;
    for (std::size_t index = 0; index < calls_.size(); ++index) by_body[model_.functions[index].body] = index;
    std::set<std::size_t> found;
    while (!pending.empty()) {
      ir::GraphId graph = model_.nodes[pending.back()].graph;
      pending.pop_back();
      while (model_.graphs[graph].parent) graph = model_.graphs[graph].parent;
      if (graph == model_.main || !found.insert(by_body.at(graph)).second) continue;
      const std::vector<ir::NodeId>& calls = calls_[by_body.at(graph)];
      pending.insert(pending.end(), calls.begin(), calls.end());
    }
    return found;
  }

 private:
  const ir::Model& model_;
  std::vector<std::vector<ir::NodeId>> calls_;
  std::vector<ir::NodeId> nodes_;  // all that are reached
};

// Equal for calls that fold alike, and empty for those with an input that is not static.
std::string signature_of(const infer::Analysis& analysis, const ir::Function& function, ir::NodeId call) {
  const ir::Node& node = analysis.model.nodes[call];
  std::vector<infer::Type> inputs;
  for (const ir::ValueId input : analysis.model.inputs(node)) {
    const infer::Type& type = inputs.emplace_back(input ? analysis.types[input] : infer::Type());
    if (input && (type.shape == nullptr || type.shape->has_formula || type.shape->has_unknown)) return {};
    // Small weights differ from layer to layer, and steer nothing.
    if (is_floating(type.element)) inputs.back().content = nullptr;
  }
  return infer::call_key(function, analysis.main, inputs, analysis.model.attributes(node));
}

}  // namespace

bool specialize_functions(Draft& draft, std::span<const std::string_view> operators) {
  ir::Model& model = draft.model;
  if (model.functions.empty() || has_graph_lists(model)) return false;
  const CallGraph call_graph(model);
  const std::size_t count = model.functions.size();
  std::vector<std::pair<ir::NodeId, ir::OperatorId>> redirected;
  for (const std::size_t index : call_graph.functions_using(operators)) {
    const ir::Function function = model.functions[index];
    if (!draft.analysis().was_visited[function.body.index]) continue;
    std::map<std::string, ir::OperatorId> versions;
    for (const ir::NodeId call : call_graph.calls_of(index)) {
      const auto [version, is_new] =
          versions.try_emplace(signature_of(draft.analysis(), function, call), model.nodes[call].op);
      if (is_new && versions.size() > 1 && model.nodes.size() < kMostNodes) {
        version->second = draft.editor.copy_function(index);
        draft.note(kCopied, printable(function.op.name), printable(model.operators[version->second].name));
      }
      if (version->second != model.nodes[call].op) redirected.emplace_back(call, version->second);
    }
  }
  // Only now, so that no copy of a caller takes over a choice that was made for the original.
  for (const auto& [call, op] : redirected) draft.editor.set_operator(call, op);
  return model.functions.size() > count;
}

void drop_uncalled_functions(Draft& draft) {
  ir::Model& model = draft.model;
  if (model.functions.empty()) return;
  const CallGraph call_graph(model);
  std::vector<ir::Function> kept;
  for (std::size_t index = 0; index < model.functions.size(); ++index) {
    const ir::Function& function = model.functions[index];
    if (call_graph.calls_of(index).empty()) {
      draft.note(kDropped, printable(function.op.name));
      discard_graph(model, function.body);
    } else {
      kept.push_back(function);
    }
  }
  model.functions = std::move(kept);
}

}  // namespace trueshape::rewrite
