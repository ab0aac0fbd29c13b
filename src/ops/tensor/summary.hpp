#pragma once

// Following a tensor's elements as a whole, where they are many or their number is a formula: as a fill, a ramp, their
// extremes or their count of non-zeros. That is how the limit of a position table becomes a requirement.

#include <optional>

#include "ops/rules.hpp"

namespace trueshape::ops {

// Both are attained, if the tensor has any element.
struct Extremes {
  Dim least;
  Dim greatest;
};

// These are integers, not handles: a floating tensor has a summary only if its elements are whole numbers.
struct Summary {
  Extremes extremes;
  Dim first;  // with `step`, known for a fill or a ramp
  Dim step;

  bool is_fill() const { return step.is(0); }
  bool is_ramp() const { return step.is_known(); }
};

// The types whose ramps and extremes are followed.
constexpr bool is_summarized(ElementType type) {
  using enum ElementType;
  return type == Int64 || type == Int32 || type == Bool || type == Float || type == Double;
}

Summary summary_of(Context& op, std::size_t index);

// The element of a fill, or of an input that holds just one.
Dim sole_element(Context& op, std::size_t index);

Extremes extremes_of(const sym::Facts& facts, DimSpan integers);

// The extremes of the elements that stand at one position of the last axis.
Extremes column_extremes(Context& op, std::size_t index, std::size_t column);

// Contents for the first output. Each gives nothing for unknowns.
const Content* fill(Context& op, Dim element);
const Content* ramp(Context& op, Dim first, Dim step);
const Content* between(Context& op, const Extremes& extremes);
const Content* counted(Context& op, Dim non_zeros);
const Content* triangle(Context& op, Dim diagonal, bool is_upper);

// The content of the first output, which holds the first input's elements in their order.
const Content* reshaped_content(Context& op);

// The content of an output that holds each element of the input at least once, unless it is empty.
const Content* scattered_content(Context& op, std::size_t index);

// The content of an output that holds some of the elements of the first input.
const Content* partial_content(Context& op);

// Gives the first output the content of an input that is broadcast to it.
void broadcast_content(Context& op, std::size_t index);

// How many elements of the input are not zero, if that follows from sizes or was named before.
Dim count_non_zeros(Context& op, std::size_t index);

// Whether no other axis is longer than 1, so that row-major order runs along this one.
bool runs_along(DimSpan dims, std::size_t axis);

}  // namespace trueshape::ops
