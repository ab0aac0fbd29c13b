#pragma once

// Sorts faults by their causes, so that one mistake gives one message.

#include <span>
#include <vector>

#include "report/explain/tracer.hpp"

namespace trueshape::report {

// A fault, and the later ones that have its cause, repeat it, or may only follow from it.
struct FaultGroup {
  const infer::Diagnostic* first;
  std::vector<const infer::Diagnostic*> followers;
};

std::vector<FaultGroup> group_by_cause(const infer::Analysis& analysis, std::span<const infer::Diagnostic> diagnostics,
                                       Tracer& tracer);

std::span<const ir::ValueId> inputs_of(const ir::Model& model, const infer::Diagnostic& fault);
ir::ValueId marked_input(const ir::Model& model, const infer::Diagnostic& fault, infer::Axis mark);

}  // namespace trueshape::report
