#pragma once

// Sizes that an exporter's trace left in the graph as constants.

#include <optional>
#include <string>

#include "report/check/requirements.hpp"
#include "report/explain/site.hpp"

namespace trueshape::report {

struct BakedSize {
  sym::SymbolId dim;
  std::int64_t size = 0;
  std::optional<Site> constant;  // the element or the axis of a constant that the dim is held against
};

// If the requirement leaves an input dim only one value.
std::optional<BakedSize> baked_size(const infer::Analysis& analysis, const InputRequirement& requirement);

// `element 0 of the constant 'grid' = [1, 3, 16]`.
std::string constant_text(const infer::Analysis& analysis, const Site& constant);

}  // namespace trueshape::report
