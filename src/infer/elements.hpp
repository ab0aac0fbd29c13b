#pragma once

// The elements of a tensor, one by one, from whichever content it has.

#include <cstddef>
#include <optional>

#include "infer/analysis.hpp"

namespace trueshape::infer {

Real real_of(Dim integer);

// The number of elements, if it is a number and at most `limit`.
inline std::optional<std::size_t> count_up_to(const Shape* shape, std::size_t limit) {
  if (shape == nullptr || !shape->count.is_constant() || shape->count.bits() > limit) return std::nullopt;
  return shape->count.bits();
}

// All of them, if there are at most `limit` and the content gives them. Some may be unknown.
std::optional<DimSpan> elements_of(Analysis& analysis, const sym::Facts& facts, const Type& type, std::size_t limit);

// Those of a small tensor, if all are constants. Data that merely has to have one value for the model to run is none.
std::optional<DimSpan> settled_elements(Analysis& analysis, const sym::Facts& facts, const Type& type);

}  // namespace trueshape::infer
