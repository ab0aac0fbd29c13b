#include "ops/tensor/axes.hpp"

#include <algorithm>
#include <numeric>
#include <string>

namespace trueshape::ops {

std::optional<Ints> listed_axes(Context& op, std::size_t input) {
  if (op.has_input(input)) return op.constants(input);
  return op.has("axes") ? op.ints("axes") : Ints();
}

Positions distinct_positions(Context& op, const Ints& axes, std::size_t rank) {
  Positions positions;
  for (const std::int64_t axis : axes) {
    const std::size_t position = op.axis(axis, rank);
    if (std::ranges::find(positions, position) != positions.end()) {
      op.fail(Code::InvalidOperand, "axis " + std::to_string(position) + " is named twice");
    }
    positions.push_back(position);
  }
  return positions;
}

Positions first_positions(std::size_t count) {
  Positions positions(count, 0);
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

AxisFlags flag_axes(Context& op, const Ints& axes, std::size_t rank) {
  AxisFlags flags(rank, false);
  for (const std::int64_t axis : axes) flags[op.axis(axis, rank)] = true;
  return flags;
}

void set_rank(Context& op, std::size_t rank) {
  if (rank <= infer::kMaxRank) op.set_output(0, Dims(rank, Dim::unknown()));
}

}  // namespace trueshape::ops
