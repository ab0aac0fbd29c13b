#pragma once

// What the totals of a schedule do not hold in full.

#include "report/costs/schedule.hpp"
#include "trueshape/costs.hpp"

namespace trueshape::report {

void add_omissions(const ir::Model& model, const Schedule& schedule, CostReport& report);

}  // namespace trueshape::report
