#include "rewrite/fix.hpp"

#include "infer/annotations.hpp"
#include "rewrite/passes.hpp"
#include "rewrite/read_back.hpp"

namespace trueshape::rewrite {

wire::Rope fix(Draft& draft, const FixOptions& options) {
  draft.refuse_if_broken();
  repair(draft);
  pin(draft);
  if (options.fold) fold(draft);

  wire::Rope rope = wire::write_model(draft.model, infer::annotations_of(draft.analysis()));
  read_back(draft, rope);
  return rope;
}

}  // namespace trueshape::rewrite
