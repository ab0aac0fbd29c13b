#pragma once

// An explanation as text, as JSON, and as a drawing for Graphviz.

#include <string>

#include "report/json.hpp"
#include "trueshape/findings.hpp"

namespace trueshape::report {

std::string explanation_text(const Explanation& explanation);
Json explanation_json(const Explanation& explanation);
std::string explanation_dot(const Explanation& explanation);

}  // namespace trueshape::report
