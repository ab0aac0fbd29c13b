#pragma once

// The passes that change the batch. Each leaves the draft refreshed.

#include "batch/inputs.hpp"
#include "rewrite/draft.hpp"

namespace trueshape::rewrite {

// Throws a Refusal if no input has one, and UsageError.
batch::BatchInputs require_batch(const Draft& draft, std::span<const std::string> choices);

// Takes the size that the options give the batch out of them again, as a model for one sample has none.
void leave_batch_unpinned(Draft& draft, const batch::BatchInputs& batch);

// These two come after `pin`.

// Makes the model take one sample, without an axis for it.
void remove_batch(Draft& draft, const batch::BatchInputs& batch);

// Makes the model take any number of samples, and give for each what it gave before.
void make_batch_dynamic(Draft& draft, const batch::BatchInputs& batch);

// Throws a Refusal unless the inputs can share one batch, on their first axis, and one number of particles.
void check_particle_inputs(const Draft& draft);

}  // namespace trueshape::rewrite
