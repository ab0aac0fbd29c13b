#pragma once

// The values of a model that a constant can replace without changing a bit.

#include <vector>

#include "infer/analysis.hpp"

namespace trueshape::rewrite {

class KnownValues {
 public:
  // The model's graphs must be sorted, and the analysis be one for folding.
  KnownValues(ir::Model& model, infer::Analysis& analysis);

  bool has(ir::ValueId value) const;

  // For a value that it has. None where the element type cannot be written.
  ir::ConstantId make_constant(ir::ValueId value);

 private:
  void find_exact_floats(ir::GraphId graph);
  bool yields_exactly(ir::NodeId node, ir::ValueId output) const;
  std::optional<infer::DimSpan> elements(ir::ValueId value) const;

  ir::Model& model_;
  infer::Analysis& analysis_;
  std::vector<bool> is_exact_;  // by value, for the floating ones
};

}  // namespace trueshape::rewrite
