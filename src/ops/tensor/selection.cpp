// Operators that pick elements by their values, so that a size may depend on the data.

#include "ops/tensor/families.hpp"
#include "ops/tensor/summary.hpp"

namespace trueshape::ops {
namespace {

// Every node that counts the same input gets the same size.
Dim non_zeros(Context& op, std::size_t index) {
  Dim count = count_non_zeros(op, index);
  if (count.is_known()) return count;
  count = op.size_from_data(0, op.count(index));
  if (op.input(index).content == nullptr) op.remember(index, {.kind = Content::Kind::Counted, .first = count});
  return count;
}

void non_zero(Context& op) {
  const Dim count = non_zeros(op, 0);
  if (!op.has_rank(0)) return op.set_output(0, {Dim::unknown(), count});
  // ONNX Runtime takes a scalar as a list of one.
  op.set_output(0, {std::max<std::size_t>(op.rank(0), 1), count});
  // Before there was Range, exporters counted this way.
  if (op.rank(0) == 1 && count.is(op.shape(0)[0])) op.set_content(0, ramp(op, 0, 1));
}

void compress(Context& op) {
  const bool has_axis = op.has("axis");
  Dims dims = has_axis ? Dims(op.shape(0)) : Dims{op.count(0)};
  Dim& length = dims[has_axis ? op.axis(op.int_attribute("axis"), dims.size()) : 0];
  // Conditions past the end of the axis are ignored.
  length =
      op.proves(op.count(1) <= length) ? non_zeros(op, 1) : op.size_from_data(0, op.facts().min(length, op.count(1)));
  op.set_output(0, dims);
}

void unique(Context& op) {
  const bool has_axis = op.has("axis");
  const Dim length = has_axis ? op.dim(0, op.int_attribute("axis")) : op.count(0);
  const Dim count = op.size_from_data(op.proves(length >= 1) ? 1 : 0, length);
  op.set_output(1, {count});
  op.set_output(2, {length});
  op.set_output(3, {count});
  if (!has_axis) return op.set_output(0, {count});
  Dims dims(op.shape(0));
  dims[op.axis(op.int_attribute("axis"), dims.size())] = count;
  op.set_output(0, dims);
}

void top_k(Context& op) {
  op.require_shape(1, {1}, "k must be a list of one number");
  if (!op.has_rank(0)) return;
  Dims dims(op.shape(0));
  const std::size_t axis = op.axis(op.int_attribute("axis", -1), dims.size());
  const Dim k = op.has_input(1) ? op.integer(1) : op.int_attribute("k");
  op.require(k >= 0, {Code::InvalidOperand, "k cannot be negative"});
  op.require(k <= dims[axis], {Code::IndexOutOfRange, "there must be at least k elements to choose from"}, {0, axis});
  dims[axis] = k;
  op.set_output(0, dims);
  op.set_output(1, dims);
}

void non_max_suppression(Context& op) {
  const auto [batch, boxes, corners] = op.dims<3>(0);
  const auto [scored_batch, classes, scores] = op.dims<3>(1);
  op.require(corners == 4, "a box must have 4 coordinates", {0, 2});
  op.require(batch == scored_batch, "the boxes and the scores must have one batch size", {0, 0}, {1, 0});
  op.require(boxes == scores, "there must be one score for each box", {0, 1}, {1, 2});
  const Dim limit = op.has_input(2) ? summary_of(op, 2).first : 0;
  // A limit near the largest integer means none.
  const bool limits = limit.is_formula() || (limit.is_constant() && limit.value() < INT32_MAX);
  const Dim most = batch * classes * (limits ? op.facts().min(boxes, op.facts().max(limit, 0)) : boxes);
  op.set_output(0, {most.is(0) ? most : op.size_from_data(0, most), 3});
}

constexpr Rule kRules[] = {
    {"NonZero", 9, "T -> int64", non_zero},
    {"Compress", 9, "T, bool -> T", compress},
    {"Unique", 11, "T -> T, int64?, int64?, int64?", unique},
    {"TopK", 1, "T -> T, int64", top_k},
    {"TopK", 10, "T, int64 -> T, int64", top_k},
    {"NonMaxSuppression", 10, "float, float, int64?, float?, float? -> int64", non_max_suppression},
};

}  // namespace

std::span<const Rule> selection_rules() { return kRules; }

}  // namespace trueshape::ops
