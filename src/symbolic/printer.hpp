#pragma once

// Formulas as Python integer expressions over + - * // % min max, and conditions with comparisons and `or`.

#include <string>

#include "symbolic/condition.hpp"

namespace trueshape::sym {

// `?` for an unknown.
std::string to_string(Dim dim);
std::string to_string(const Condition& condition);

}  // namespace trueshape::sym
