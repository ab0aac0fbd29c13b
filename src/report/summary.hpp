#pragma once

// How far inference got.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "report/resolution.hpp"

namespace trueshape::report {

// A name in the shapes that is no input's dim.
struct FreshSize {
  std::string name;
  std::string meaning;  // where it comes from
  std::int64_t lowest = 0;
  std::string highest;  // a formula in the inputs' dims; empty if none is known
};

// The counts are of node outputs, in the main graph and in the bodies that can run.
struct Summary {
  std::size_t values = 0;
  std::size_t resolved = 0;
  std::size_t sized_by_data = 0;
  std::size_t unresolved = 0;
  std::optional<Blame> first_loss;
  std::vector<FreshSize> fresh_sizes;
};

// The main graph, and then the bodies in it that can run.
std::vector<ir::GraphId> graphs_that_run(const infer::Analysis& analysis);

Summary summarize(const infer::Analysis& analysis);

}  // namespace trueshape::report
