#pragma once

// The passes of `trueshape fix`, in their order.

#include "rewrite/draft.hpp"
#include "trueshape/options.hpp"
#include "wire/writer.hpp"

namespace trueshape::rewrite {

// Rewrites the draft, and returns its bytes once they have been read back and inferred again. They must not outlive
// the draft. Throws a Refusal.
wire::Rope fix(Draft& draft, const FixOptions& options);

}  // namespace trueshape::rewrite
