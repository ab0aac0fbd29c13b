#pragma once

#include "batch/tracking.hpp"
#include "rewrite/draft.hpp"

namespace trueshape::rewrite {

// Lets every step along the routes of a tracking, whose batch is a number, take a batch of any size instead. The
// tracking has no obstacle. Throws a Refusal. It does not refresh.
void grow_batch(Draft& draft, const batch::Tracking& tracking, std::string_view name);

}  // namespace trueshape::rewrite
