#include "rewrite/fix.hpp"

#include "rewrite/batch/passes.hpp"
#include "rewrite/hazards.hpp"
#include "rewrite/passes.hpp"
#include "rewrite/read_back.hpp"

namespace trueshape::rewrite {

wire::Rope fix(Draft& draft, const FixOptions& options) {
  if (options.remove_batch && options.dynamic_batch) throw UsageError("a batch cannot be both removed and dynamic");
  if (options.particle_transformer) check_particle_inputs(draft);
  const bool changes_batch = options.remove_batch || options.dynamic_batch;
  const batch::BatchInputs batch = changes_batch ? require_batch(draft, options.batch) : batch::BatchInputs();
  if (options.remove_batch) leave_batch_unpinned(draft, batch);
  draft.refuse_if_broken();
  repair(draft, /*lists_outputs=*/!changes_batch);
  const bool folds = options.fold || options.particle_transformer;
  const bool rewrites = folds || changes_batch || has_pins(draft.options);
  pin(draft);
  if (options.remove_batch) remove_batch(draft, batch);
  if (options.dynamic_batch) make_batch_dynamic(draft, batch);
  if (folds) fold(draft);

  wire::Rope rope = wire::write_model(draft.model, safe_annotations(draft, rewrites));
  read_back(draft, rope);
  return rope;
}

}  // namespace trueshape::rewrite
