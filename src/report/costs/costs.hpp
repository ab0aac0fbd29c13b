#pragma once

// What one run of a model costs: parameters, multiply-accumulates and memory.

#include <memory>
#include <optional>

#include "report/costs/schedule.hpp"
#include "symbolic/search.hpp"
#include "trueshape/costs.hpp"

namespace trueshape::report {

// A model, analyzed and laid out for counting. The model and the rules must outlive it. Throws UsageError.
struct Measurement {
  Measurement(const ir::Model& model, const Options& options, const infer::Registry& rules);

  std::unique_ptr<infer::Analysis> analysis;
  CheckResult checked;
  std::vector<sym::Condition> conditions;  // on the input dims
  sym::Values example;
  Schedule schedule;
};

// The counts mean something only if the verdict is not Broken. Throws UsageError for a budget that cannot be solved.
CostReport costs_of(const Measurement& measurement, const std::optional<Budget>& budget = std::nullopt);

}  // namespace trueshape::report
