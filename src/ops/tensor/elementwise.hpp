#pragma once

// What the operators that work on each element have in common.

#include "ops/rules.hpp"
#include "ops/tensor/elements.hpp"
#include "ops/tensor/scalars.hpp"
#include "ops/tensor/summary.hpp"

namespace trueshape::ops {

// The rule of an operator whose first output has the shape that all its inputs broadcast to.
void broadcast_inputs(Context& op);

// Before opset 7, the second input is matched to the axes of the first from `axis` on, if `broadcast` is set.
void broadcast_by_attribute(Context& op);

// The rule of an operator whose inputs and first output all have one shape.
void same_shapes(Context& op);

// The content of the output for two inputs that are not both fills.
using Summarize = const Content* (*)(Context&, const Summary&, const Summary&);

// Gives the first output the content that results from folding the inputs' elements from the left.
void combine_contents(Context& op, Combine combine, Summarize summarize);

template <Combine kCombine, Summarize kSummarize = nullptr>
void elementwise(Context& op) {
  broadcast_inputs(op);
  combine_contents(op, kCombine, kSummarize);
}

// Whether each element of the first input meets each of the second, so that their extremes meet too.
bool all_pairs_meet(Context& op, const Summary& left, const Summary& right);

// Whether an input's elements keep their positions in row-major order when it is broadcast to the output.
bool keeps_positions(Context& op, std::size_t index);

// Gives the first output `change` of each element of the first input, if that is a fill or small. Returns whether so.
template <class Change>
bool map_elements(Context& op, const Change& change) {
  const Content* content = op.input(0).content;
  if (content == nullptr) return false;
  if (content->kind == Content::Kind::Fill) {
    op.set_content(0, fill(op, change(content->first)));
    return true;
  }
  const auto source = is_small(op.input(0)) && is_small(op.output(0)) ? op.elements(0) : std::nullopt;
  if (!source) return false;
  Elements elements(*source);
  for (Dim& element : elements) element = change(element);
  op.set_elements(0, elements);
  return true;
}

}  // namespace trueshape::ops
