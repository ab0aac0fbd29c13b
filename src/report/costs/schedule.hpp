#pragma once

// One run of a model as a list of steps, with functions and bodies laid out where they run, and the activations that
// are in memory at each step.

#include <cstdint>
#include <vector>

#include "infer/analysis.hpp"
#include "report/costs/sizer.hpp"

namespace trueshape::report {

struct Step {
  enum class Gap : std::uint8_t {
    None,
    UnknownOperator,
    ClosedBody,    // it has a body that was not inferred
    NoCount,       // it has products of matrices or the like, but they could not be counted
    SizedByData,   // they are counted at the least sizes
    TripsByData,   // its body counts for the fewest trips, and at least once
    BranchByData,  // both branches count for memory, and one for compute
  };

  ir::NodeId node;
  ir::NodeId call;          // of the innermost function around it
  sym::Dim multiplies = 0;  // in all its runs together; always known
  Gap gap = Gap::None;
};

// An input or a node's result that is no constant. It is in memory from step `first` to step `last`.
struct Buffer {
  ir::ValueId value;
  infer::Type type;
  Counted bytes;
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

struct Schedule {
  std::vector<Step> steps;  // at least one, which has no node in a graph that has none
  std::vector<Buffer> buffers;
};

// The analysis must be one for costs. Of two branches between which the data chooses, the one with more
// multiply-accumulates at `sizes` counts.
Schedule schedule_of(const infer::Analysis& analysis, std::span<const std::int64_t> sizes);

}  // namespace trueshape::report
