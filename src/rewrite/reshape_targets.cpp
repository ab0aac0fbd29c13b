#include "rewrite/reshape_targets.hpp"

#include <algorithm>

namespace trueshape::rewrite {

std::optional<infer::Ints> constant_target(const infer::Type& input, const infer::Type& output,
                                           const sym::Facts& facts) {
  if (output.shape == nullptr) return std::nullopt;
  const infer::DimSpan from = input.shape != nullptr ? input.shape->dims : infer::DimSpan();
  infer::Ints target;
  bool others_are_positive = true;
  for (const sym::Dim dim : output.shape->dims) {
    const sym::Dim size = facts.simplify(dim);
    const std::size_t axis = target.size();
    if (size.is_constant() && size.value() > 0) {
      target.push_back(size.value());
    } else if (axis < from.size() && size.is(facts.simplify(from[axis]))) {
      target.push_back(0);
      others_are_positive &= facts.proves(size >= 1);
    } else {
      target.push_back(-1);
    }
  }
  // Beside a size of 0, the rest is undefined and the node would fail.
  const auto rests = std::ranges::count(target, -1);
  return rests == 0 || (rests == 1 && others_are_positive) ? std::optional(target) : std::nullopt;
}

}  // namespace trueshape::rewrite
