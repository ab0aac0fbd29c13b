#include "ops/tensor/elementwise.hpp"

#include <algorithm>

namespace trueshape::ops {
namespace {

// Whether broadcasting `part` against `whole` plainly leaves `whole` as it is.
bool covers(DimSpan whole, DimSpan part) {
  return part.size() <= whole.size() && std::ranges::equal(whole.last(part.size()), part, [](Dim outer, Dim inner) {
           return inner.is(1) || inner.is(outer);
         });
}

bool combine_elements(Context& op, Combine combine) {
  std::optional<Elements> result = broadcast_elements(op, 0);
  if (!result) return false;
  for (std::size_t index = 1; index < op.input_count(); ++index) {
    const std::optional<Elements> operand = broadcast_elements(op, index);
    if (!operand) return false;
    for (std::size_t at = 0; at < result->size(); ++at) (*result)[at] = combine(op, (*result)[at], (*operand)[at]);
  }
  op.set_elements(0, *result);
  return true;
}

}  // namespace

void broadcast_inputs(Context& op) {
  std::size_t widest = 0;
  std::size_t index = 0;
  for (; index < op.input_count(); ++index) {
    if (!op.has_rank(index)) return;
    if (op.input(index).shape == op.input(widest).shape || covers(op.shape(widest), op.shape(index))) continue;
    if (!covers(op.shape(index), op.shape(widest))) break;
    widest = index;
  }
  if (index == op.input_count()) return op.set_output_like(0, widest);

  Dims dims = op.broadcast(op.shape(widest), op.shape(index), static_cast<int>(widest), static_cast<int>(index));
  for (++index; index < op.input_count(); ++index) {
    if (!op.has_rank(index)) return;
    dims = op.broadcast(dims, op.shape(index), -1, static_cast<int>(index));
  }
  op.set_output(0, dims);
}

void broadcast_by_attribute(Context& op) {
  if (!op.flag("broadcast")) return same_shapes(op);
  same_shape(op);
  if (!op.has_rank(0) || !op.has_rank(1) || op.count(1).is(1)) return;
  op.require_rank(1, 0, op.rank(0));
  const std::size_t room = op.rank(0) - op.rank(1);
  const std::size_t first = op.has("axis") ? op.axis(op.int_attribute("axis"), op.rank(0)) : room;
  op.require_rank(1, 0, op.rank(0) - first);
  op.require_broadcasts_to(1, Dims(op.shape(0).subspan(first, op.rank(1))));
}

void same_shapes(Context& op) {
  same_shape(op);
  if (!op.has_rank(0)) return;
  for (std::size_t index = 1; index < op.input_count(); ++index) {
    op.require_shape(index, Dims(op.shape(0)), "the inputs must have one shape, as this operator does not broadcast");
  }
}

void combine_contents(Context& op, Combine combine, Summarize summarize) {
  if (op.output(0).shape == nullptr) return;
  for (std::size_t index = 0; index < op.input_count(); ++index) {
    if (!has_content(op, index)) return;
  }
  if (is_small(op.output(0)) && combine_elements(op, combine)) return;
  if (op.input_count() != 2) return;
  const Dim left = sole_element(op, 0);
  const Dim right = sole_element(op, 1);
  if (left.is_known() && right.is_known()) return op.set_content(0, fill(op, combine(op, left, right)));
  if (summarize != nullptr && is_summarized(op.element_type(0))) {
    op.set_content(0, summarize(op, summary_of(op, 0), summary_of(op, 1)));
  }
}

bool all_pairs_meet(Context& op, const Summary& left, const Summary& right) {
  if (left.is_fill() || right.is_fill()) return true;
  const std::size_t shared = std::min(op.rank(0), op.rank(1));
  return std::ranges::equal(op.shape(0).last(shared), op.shape(1).last(shared),
                            [](Dim one, Dim other) { return one.is(1) || other.is(1); });
}

bool keeps_positions(Context& op, std::size_t index) {
  return covers(op.shape(index), op.output(0).shape->dims.last(op.rank(index))) &&
         std::ranges::all_of(op.output(0).shape->dims.first(op.output(0).shape->dims.size() - op.rank(index)),
                             [](Dim dim) { return dim.is(1); });
}

}  // namespace trueshape::ops
