#pragma once

// Which axes of a model's inputs can be an empty cache.

#include <cstdint>
#include <vector>

#include "ir/model.hpp"

namespace trueshape::infer {

class Engine;

struct CacheAxis {
  static constexpr std::int64_t kEvery = INT32_MAX;

  ir::ValueId value;
  std::int64_t axis = kEvery;  // may count from the back

  auto operator<=>(const CacheAxis&) const = default;
};

// Those along which an input is concatenated, or is an attention operator's past, in any scope.
std::vector<CacheAxis> find_cache_axes(Engine& engine);

}  // namespace trueshape::infer
