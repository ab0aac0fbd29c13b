// Padding, which crops where an amount is negative.

#include "ops/tensor/pad.hpp"

#include <fmt/format.h>

#include "ops/tensor/axes.hpp"
#include "ops/tensor/elements.hpp"
#include "ops/tensor/families.hpp"
#include "ops/tensor/summary.hpp"

namespace trueshape::ops {
namespace {

// The modes other than `constant` copy from what is left after cropping, unless the input is empty.
void require_source(Context& op, std::string_view mode, std::size_t axis, Dim before, Dim after) {
  const sym::Facts& facts = op.facts();
  const Dim kept = op.shape(0)[axis] + facts.min(before, 0) + facts.min(after, 0);
  const Dim widest = facts.max(before, after);
  const bool reflects = mode == "reflect";
  const sym::Comparison suffices = reflects ? widest < kept : kept >= 1;
  if (op.proves(suffices)) return;
  op.require(suffices || widest <= 0 || op.count(0) == 0,
             reflects ? Reason(Code::WindowTooLarge, "a reflected border must be shorter than the axis that it mirrors")
                      : Reason("there must be an element to repeat"),
             {0, axis});
}

void pad_elements(Context& op, Dim before) {
  const std::optional<DimSpan> source = is_small(op.output(0)) ? op.elements(0) : std::nullopt;
  if (!source || !before.is_constant()) return;
  Elements elements(op.output(0).shape->dims[0].bits(), op.has_input(2) ? summary_of(op, 2).first : 0);
  for (std::size_t at = 0; at < source->size(); ++at) {
    if (const std::size_t to = at + before.bits(); to < elements.size()) elements[to] = (*source)[at];
  }
  op.set_elements(0, elements);
}

void set_padded(Context& op, DimSpan amounts, const Positions& axes) {
  if (amounts.size() != 2 * axes.size()) {
    op.fail(Code::InvalidOperand, fmt::format("{} axes need {} amounts of padding, but there are {}", axes.size(),
                                              2 * axes.size(), amounts.size()));
  }
  const std::string_view mode = op.text("mode", "constant");
  if (mode != "constant" && mode != "reflect" && mode != "edge" && mode != "wrap") {
    op.fail(Code::InvalidAttribute, "mode must be constant, reflect, edge or wrap");
  }
  Dims dims(op.shape(0));
  for (std::size_t at = 0; at < axes.size(); ++at) {
    const Dim before = amounts[at];
    const Dim after = amounts[at + axes.size()];
    if (before.is(0) && after.is(0)) continue;
    Dim& size = dims[axes[at]];
    size = size + before + after;
    op.require(size >= 0, "negative padding cannot remove more than there is", {0, axes[at]});
    if (mode != "constant") require_source(op, mode, axes[at], before, after);
  }
  op.set_output(0, dims);
  if (dims.size() == 1 && axes.size() == 1 && mode == "constant" && is_index_type(op.element_type(0))) {
    pad_elements(op, amounts[0]);
  }
}

void pad_by_attribute(Context& op) {
  Dims amounts;
  for (const std::int64_t amount : op.ints(op.opset() == 1 ? "paddings" : "pads")) amounts.push_back(amount);
  set_padded(op, amounts, first_positions(op.rank(0)));
}

void center_crop_pad(Context& op) {
  Dims dims(op.shape(0));
  const Positions axes =
      op.has("axes") ? distinct_positions(op, op.ints("axes"), dims.size()) : first_positions(dims.size());
  op.require_shape(1, {axes.size()}, "there must be one size for each axis");
  const std::optional<DimSpan> sizes = op.integers(1);
  for (std::size_t at = 0; at < axes.size(); ++at) {
    const Dim size = sizes ? (*sizes)[at] : Dim();
    if (op.proves(size < 0)) {
      op.warn(Code::OutsideSpec, "a size is negative; ONNX Runtime gives an empty axis");
      note_rejection(op, 1, size >= 0);
    }
    dims[axes[at]] = op.facts().max(size, 0);
  }
  op.set_output(0, dims);
}

constexpr Rule kRules[] = {
    {"Pad", 1, "T -> T", pad_by_attribute},
    {"Pad", 11, "T, int64, T? -> T", pad},
    {"Pad", 18, "T, int64, T?, I? -> T", pad},
    {"CenterCropPad", 18, "T, I -> T", center_crop_pad},
};

}  // namespace

void pad(Context& op) {
  op.require_rank(0, 1);
  const std::optional<DimSpan> amounts = op.integers(1);
  if (!op.has_rank(0)) {
    if (amounts && !op.has_input(3)) set_rank(op, amounts->size() / 2);
    return;
  }
  const std::size_t rank = op.rank(0);
  const std::optional<Ints> axes = listed_axes(op, 3);
  if (!amounts || !axes) return set_rank(op, rank);
  set_padded(op, *amounts, op.has_input(3) ? distinct_positions(op, *axes, rank) : first_positions(rank));
}

std::span<const Rule> pad_rules() { return kRules; }

}  // namespace trueshape::ops
