#pragma once

// The results of batch tracking, as plain data and as text.

#include <string>
#include <string_view>

#include "batch/tracking.hpp"
#include "trueshape/batch.hpp"

namespace trueshape::report {

BatchReport batch_report(const infer::Analysis& analysis, const batch::Tracking& tracking);

// `axis 1`, `axis 0 as batch x 4` or `unknown`; empty for a value without one.
std::string place_text(const infer::Analysis& analysis, const batch::Carrier& carrier);

std::string_view code_of(const batch::Obstacle& obstacle);

// What the node does, without naming it.
std::string reason_text(const ir::Model& model, const batch::Obstacle& obstacle);

// The same after the node's name.
std::string obstacle_text(const ir::Model& model, const batch::Obstacle& obstacle);

}  // namespace trueshape::report
