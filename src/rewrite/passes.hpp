#pragma once

// The passes that other passes build on. Each leaves the draft refreshed, and may run more than once.

#include "rewrite/draft.hpp"

namespace trueshape::rewrite {

// Sorts the nodes, and notes the declarations that are false or missing. The writer replaces them all.
// Without `lists_outputs`, a later pass that changes the outputs again is left to tell of their new shapes.
void repair(Draft& draft, bool lists_outputs);

// Whether the options give the inputs sizes, names or values.
bool has_pins(const Options& options);

// Makes the sizes, names and values of `draft.options` part of the model, and takes them out of the options.
// Each If that they decide is inlined, and so it is without pins where a branch that is never taken holds a hazard.
// To pin more, put them into the options, refresh, and pin again.
void pin(Draft& draft);

// Replaces shape computations by constants, inlines each If that is decided, and drops what is then dead.
void fold(Draft& draft);

// Drops the nodes and initializers on which no output depends. Inputs stay, and so do operators with no rule.
void drop_dead_code(Draft& draft);

}  // namespace trueshape::rewrite
