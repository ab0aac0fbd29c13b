#pragma once

// What `check --json` prints.

#include <optional>
#include <span>

#include "report/json.hpp"
#include "trueshape/findings.hpp"

namespace trueshape::report {

// `node`, the name, and `location`, which finds a node that has none too. Both are null without a node.
Json node_json(const std::optional<Location>& node);

Json findings_json(std::span<const Finding> findings);
Json check_json(const CheckResult& result);

}  // namespace trueshape::report
