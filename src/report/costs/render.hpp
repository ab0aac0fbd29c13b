#pragma once

// What `report` prints.

#include <string>

#include "report/json.hpp"
#include "trueshape/costs.hpp"

namespace trueshape::report {

// Unless it is verbose, long lists and formulas are cut short.
std::string costs_text(const CostReport& report, bool is_verbose);

Json costs_json(const CostReport& report);

}  // namespace trueshape::report
