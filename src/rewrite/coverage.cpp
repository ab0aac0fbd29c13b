#include "rewrite/coverage.hpp"

#include <algorithm>

#include "rewrite/graphs.hpp"

namespace trueshape::rewrite {

Coverage::Coverage(const infer::Analysis& analysis)
    : analysis_(analysis), model_(analysis.model), is_covered_(model_.graphs.size()) {
  is_covered_[model_.main.index] = true;
  const auto is_limit = [](const infer::Diagnostic& one) { return one.code == infer::Code::LimitReached; };
  if (std::ranges::any_of(analysis.diagnostics, is_limit)) return;

  std::vector<ir::GraphId> doubtful;
  for (ir::GraphId graph{0}; graph.index < model_.graphs.size(); ++graph.index) {
    if (graph == model_.main) continue;
    // In a function, the rule of a loop may reach the body in one call and give up before it in another.
    const ir::NodeId owner = model_.graphs[graph].owner;
    const bool may_miss_runs = owner && ir::is_in_function(model_, graph) && !is_standard(model_, owner, "If");
    is_covered_[graph.index] = analysis.was_visited[graph.index] && !may_miss_runs;
    if (!covers(graph) && !is_untaken_branch(graph)) doubtful.push_back(graph);
  }
  spread_doubt(std::move(doubtful));
}

ir::GraphId Coverage::branch_taken(ir::NodeId node) const {
  if (!model_.nodes[node].has_bodies || !is_standard(model_, node, "If")) return {};
  SmallVector<ir::GraphId> visited;
  std::size_t branches = 0;
  for_each_body(model_, node, [&](ir::GraphId branch) {
    ++branches;
    if (analysis_.was_visited[branch.index]) visited.push_back(branch);
  });
  return branches == 2 && visited.size() == 1 ? visited[0] : ir::GraphId();
}

bool Coverage::is_untaken_branch(ir::GraphId graph) const {
  for (; model_.graphs[graph].owner; graph = model_.graphs[graph].parent) {
    const ir::GraphId taken = branch_taken(model_.graphs[graph].owner);
    if (taken && taken != graph) return true;
  }
  return false;
}

// What a graph holds or calls also runs on those runs of the graph that were not seen.
void Coverage::spread_doubt(std::vector<ir::GraphId> doubtful) {
  const ir::Callees callees = ir::callees_of(model_);
  std::vector<bool> was_reached(model_.graphs.size());
  const auto doubt = [&](ir::GraphId graph) {
    is_covered_[graph.index] = false;
    if (!was_reached[graph.index]) doubtful.push_back(graph);
    was_reached[graph.index] = true;
  };
  while (!doubtful.empty()) {
    const ir::GraphId graph = doubtful.back();
    doubtful.pop_back();
    for (const ir::NodeId node : model_.graphs[graph].nodes) {
      for_each_body(model_, node, doubt);
      if (const ir::Function* function = callees[model_.nodes[node].op]) doubt(function->body);
    }
  }
}

}  // namespace trueshape::rewrite
