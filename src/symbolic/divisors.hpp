#pragma once

#include "symbolic/facts.hpp"

namespace trueshape::sym {

// A dim that equals `dim` wherever that has a value, and divides by 0 nowhere that the facts hold.
Dim with_nonzero_divisors(Dim dim, const Facts& facts);

}  // namespace trueshape::sym
