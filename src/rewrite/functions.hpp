#pragma once

// Edits to the functions that a model defines. None refreshes.

#include "rewrite/draft.hpp"

namespace trueshape::rewrite {

// Where a function uses one of the operators, gives the calls with other static shapes than the first a copy each, in
// which those can be folded. Returns whether it made any. The draft's analysis must be fresh.
bool specialize_functions(Draft& draft, std::span<const std::string_view> operators);

void drop_uncalled_functions(Draft& draft);

}  // namespace trueshape::rewrite
