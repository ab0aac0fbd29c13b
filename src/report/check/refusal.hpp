#pragma once

// Why a model refuses the sizes that the options give it, in terms of its dims, and which sizes would do.

#include <optional>
#include <string>
#include <vector>

#include "infer/analysis.hpp"
#include "report/explain/site.hpp"
#include "symbolic/search.hpp"

namespace trueshape::report {

struct RefusedSize {
  std::string dim;  // its name, with its place if the model gives it none
  std::int64_t size = 0;
  sym::Neighbours nearest;  // that meet all requirements on this dim, with the other dims as they are
};

// One requirement that the given sizes break.
struct Refusal {
  std::string condition;
  ir::NodeId node;
  std::vector<RefusedSize> sizes;
  std::optional<Site> constant;  // the constant at fault, where the model was traced with one size
  std::string constant_text;
};

// Analyzes the model again, without the numbers that `options` gave for `pinned`. Empty if they are not the cause.
std::vector<Refusal> refusals_of(const infer::Analysis& pinned, const Options& options);

}  // namespace trueshape::report
