#pragma once

// The graphs of which an analysis has seen every run, so that what it says of their values may be acted on.

#include <vector>

#include "infer/analysis.hpp"

namespace trueshape::rewrite {

class Coverage {
 public:
  explicit Coverage(const infer::Analysis& analysis);

  bool covers(ir::GraphId graph) const { return is_covered_[graph.index]; }

  // The branch of an If that every run takes; none for any other node.
  ir::GraphId branch_taken(ir::NodeId node) const;

 private:
  bool is_untaken_branch(ir::GraphId graph) const;
  void spread_doubt(std::vector<ir::GraphId> doubtful);

  const infer::Analysis& analysis_;
  const ir::Model& model_;
  std::vector<bool> is_covered_;
};

}  // namespace trueshape::rewrite
