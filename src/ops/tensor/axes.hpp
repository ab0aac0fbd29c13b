#pragma once

// Lists of axes, which began as attributes and became inputs in later opsets.

#include <optional>

#include "ops/rules.hpp"

namespace trueshape::ops {

using Positions = SmallVector<std::size_t>;
using AxisFlags = SmallVector<bool, 16>;

// The input if there is one, else the attribute `axes`, else no axes. Nothing if they are only known at run time.
std::optional<Ints> listed_axes(Context& op, std::size_t input);

// Where each of the axes stands. Fails if one is named twice.
Positions distinct_positions(Context& op, const Ints& axes, std::size_t rank);

Positions first_positions(std::size_t count);

// For each position, whether it is among the axes.
AxisFlags flag_axes(Context& op, const Ints& axes, std::size_t rank);

// For when the axes that change are not known: only the rank is.
void set_rank(Context& op, std::size_t rank);

}  // namespace trueshape::ops
