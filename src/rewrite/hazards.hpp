#pragma once

// Annotations tell a runtime nothing new at a hazard (infer/hazards.hpp), but other sizes and other nodes do.

#include "rewrite/draft.hpp"
#include "wire/writer.hpp"

namespace trueshape::rewrite {

constexpr ChangeKind kNoTrips = {"empty-scan-output", "scan outputs whose shape may change if the Loop makes no trip"};

// Turns `ceil_mode` off where ONNX Runtime drops the window that it adds, so that the spec gives the same sizes.
void round_pools_down(Draft& draft);

// The annotations to write; notes what they withhold. After a rewrite of the inputs or the nodes, throws a Refusal if
// that may itself have shown a runtime too much.
wire::Annotations safe_annotations(Draft& draft, bool was_rewritten);

}  // namespace trueshape::rewrite
