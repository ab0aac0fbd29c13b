#pragma once

// The families of operators that move, make or compute elements, one for each file of rules.

#include <span>

#include "ops/rules.hpp"

namespace trueshape::ops {

std::span<const Rule> arithmetic_rules();
std::span<const Rule> cast_rules();
std::span<const Rule> concat_rules();
std::span<const Rule> generator_rules();
std::span<const Rule> indexing_rules();
std::span<const Rule> layout_rules();
std::span<const Rule> logic_rules();
std::span<const Rule> pad_rules();
std::span<const Rule> reduction_rules();
std::span<const Rule> reshape_rules();
std::span<const Rule> selection_rules();
std::span<const Rule> slice_rules();
std::span<const Rule> unary_rules();

}  // namespace trueshape::ops
