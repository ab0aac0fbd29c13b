#pragma once

#include "rewrite/draft.hpp"
#include "wire/writer.hpp"

namespace trueshape::rewrite {

// Reads and infers the bytes that were written from the draft, as any other model. Throws a Refusal if they are faulty.
void read_back(const Draft& draft, const wire::Rope& rope);

}  // namespace trueshape::rewrite
