#pragma once

// The steps at which memory can be at its highest.

#include <optional>
#include <vector>

#include "report/costs/schedule.hpp"
#include "symbolic/tally.hpp"

namespace trueshape::report {

struct Peak {
  std::uint32_t step = 0;
  sym::Tally bytes;
};

// At all sizes that meet the facts, one of these is the highest. The first is the highest at `sizes`.
std::vector<Peak> peaks_of(const Schedule& schedule, const sym::Facts& facts, std::span<const std::int64_t> sizes);

// Nothing if it does not fit in 64 bits.
std::optional<std::int64_t> highest_at(std::span<const Peak> peaks, std::span<const std::int64_t> sizes);

}  // namespace trueshape::report
