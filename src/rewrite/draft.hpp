#pragma once

// A model that is being rewritten. A pass is a function of a draft: it reads the analysis, edits, notes its changes
// and refreshes, or throws a Refusal. So passes can run in any order, and call each other.

#include <memory>
#include <string>
#include <vector>

#include "infer/analysis.hpp"
#include "rewrite/graphs.hpp"
#include "rewrite/refusal.hpp"
#include "trueshape/change.hpp"
#include "wire/edit.hpp"

namespace trueshape::rewrite {

class Draft {
 public:
  // Infers the model, which may have errors. The model and the rules must outlive the draft. Throws UsageError.
  Draft(ir::Model& model, Options options, const infer::Registry& rules);

  // As of the last refresh: it does not cover the values that were added since.
  infer::Analysis& analysis() const { return *analysis_; }

  // Sorts the nodes and infers the model again. Throws a Refusal if it now has errors.
  void refresh();
  void refuse_if_broken() const;

  // Infers the model as it is now, and leaves the draft's own analysis as it is.
  std::unique_ptr<infer::Analysis> analyze(infer::Purpose purpose);

  void note(const ChangeKind& kind, std::string subject, std::string detail = {});

  ir::Model& model;
  wire::Editor editor;
  Options options;  // what is not yet part of the model: `pin` moves sizes and values into it
  const infer::Registry& rules;
  std::vector<Change> changes;

 private:
  void drop_assumptions_on_lost_dims();

  std::unique_ptr<infer::Analysis> analysis_;
};

}  // namespace trueshape::rewrite
