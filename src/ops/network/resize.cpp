// Resize and Upsample.

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "ops/network/families.hpp"
#include "ops/reals.hpp"
#include "ops/tensor/axes.hpp"

namespace trueshape::ops {
namespace {

// The input's shape, and the axes that change.
struct Target {
  Dims dims;
  Positions axes;
};

// Before opset 18, ONNX Runtime counts constant scales only once it has a result to fill.
bool counts_scales(Context& op) { return op.opset() >= 18; }

// `listed` is the number of scales, which tells the rank where they are for all axes and are counted.
std::optional<Target> target_of(Context& op, Dim listed) {
  const bool has_axes = op.list_size("axes") > 0;
  Target target;
  if (op.has_rank(0)) {
    target.dims = Dims(op.shape(0));
  } else if (!has_axes && counts_scales(op) && listed.is_constant() &&
             listed.value() <= static_cast<std::int64_t>(infer::kMaxRank)) {
    target.dims.resize(listed.value());
  } else {
    return std::nullopt;
  }
  const std::size_t rank = target.dims.size();
  target.axes = has_axes ? distinct_positions(op, op.ints("axes"), rank) : first_positions(rank);
  return target;
}

void require_valid(Context& op, const Real& scale, Axis mark) {
  const bool only_grows = op.rule().name == "Upsample";
  if (scale.kind == Real::Kind::Number) {
    if (only_grows && !(scale.number >= 1)) op.fail(Code::InvalidOperand, "every scale must be at least 1", mark);
    if (!(scale.number > 0)) op.fail(Code::InvalidOperand, "every scale must be greater than 0", mark);
  } else if (scale.kind != Real::Kind::Unknown) {
    op.require(scale.numerator >= 1, {Code::InvalidOperand, "every scale must be greater than 0"}, mark);
  }
}

Dim resized(Context& op, Dim size, const Real& scale) {
  const Dim result = scaled_size(op, size, scale);
  if (scale.kind != Real::Kind::Number || !size.is_constant() || !result.is_constant()) return result;
  const double exact = std::floor(static_cast<double>(size.value()) * scale.number);
  if (exact == static_cast<double>(result.value())) return result;
  op.warn(Code::RuntimesDiffer, "ONNX Runtime scales in float32, which here gives another size than exact arithmetic");
  if (!follows_spec(op)) return result;
  return exact < 0x1p62 ? Dim(static_cast<std::int64_t>(exact)) : Dim();
}

void accept_miscount_if_empty(Context& op, Dim count, Reason reason, Axis mark) {
  op.require(count == 0, reason, mark);
  op.warn(Code::OutsideSpec, std::string(reason.text) + "; ONNX Runtime overlooks that only for an empty tensor");
  note_rejection(op, 0);
}

void scale_by(Context& op, Target target, std::span<const Real> scales, Axis mark) {
  constexpr Reason kOneEach = {Code::InvalidOperand, "there must be one scale for each axis that is resized"};
  const sym::Comparison has_one_each = Dim(scales.size()) == target.axes.size();
  const bool has_spare = scales.size() > target.axes.size() && !counts_scales(op);
  if (!has_spare) op.require(has_one_each, kOneEach, mark);
  for (std::size_t at = 0; at < target.axes.size(); ++at) {
    require_valid(op, scales[at], mark);
    Dim& size = target.dims[target.axes[at]];
    size = resized(op, size, scales[at]);
  }
  if (has_spare) {
    const Dim count = product(target.dims);
    if (op.proves(count >= 1)) op.require(has_one_each, kOneEach, mark);
    accept_miscount_if_empty(op, count, kOneEach, mark);
  }
  op.set_output(0, target.dims);
}

void set_unknown_sizes(Context& op, Target target) {
  for (const std::size_t axis : target.axes) target.dims[axis] = Dim();
  op.set_output(0, target.dims);
}

void scale_by_input(Context& op, std::size_t input) {
  const auto target = target_of(op, op.count(input));
  if (!target) return;
  const auto scales = op.reals(input);
  if (!scales) return set_unknown_sizes(op, *target);
  scale_by(op, *target, *scales, Axis::whole(input));
}

void scale_by_numbers(Context& op, std::span<const float> numbers) {
  SmallVector<Real> scales;
  for (const float number : numbers) scales.push_back({.kind = Real::Kind::Number, .number = number});
  if (const auto target = target_of(op, numbers.size())) scale_by(op, *target, scales, {});
}

// One float32 scale for all axes. Where a product is near a half, its rounding follows no formula: so numbers only.
void keep_aspect_ratio(Context& op, Target target, DimSpan sizes, bool shrinks) {
  if (op.has("axes") && std::ranges::any_of(op.ints("axes"), [](std::int64_t axis) { return axis < 0; })) {
    op.warn(Code::RuntimesDiffer,
            "ONNX Runtime does not keep the aspect ratio as the spec does if an axis is negative");
    return set_rank(op, target.dims.size());
  }
  std::optional<float> scale;
  for (std::size_t at = 0; at < sizes.size(); ++at) {
    const Dim size = target.dims[target.axes[at]];
    if (!size.is_constant() || !sizes[at].is_constant()) return set_unknown_sizes(op, target);
    const float ratio = size.is(0) ? 1.0F : static_cast<float>(sizes[at].value()) / static_cast<float>(size.value());
    if (!scale || (ratio < *scale) == shrinks) scale = ratio;
  }
  for (const std::size_t axis : target.axes) {
    const float size = std::round(scale.value_or(1) * static_cast<float>(target.dims[axis].value()));
    target.dims[axis] = size >= 0 && size < 0x1p62F ? Dim(static_cast<std::int64_t>(size)) : Dim();
  }
  op.set_output(0, target.dims);
}

void resize_to_sizes(Context& op, std::size_t input) {
  auto target = target_of(op, Dim());
  if (!target) return;
  constexpr Reason kOneEach = {Code::InvalidOperand, "there must be one size for each axis that is resized"};
  // ONNX Runtime takes 0 for the sizes that are missing at the end, which suits axes that are empty.
  const bool may_be_short = !op.has("axes") && !op.has("keep_aspect_ratio_policy") && !target->dims.empty() &&
                            !op.proves(op.count(input) >= target->axes.size());
  if (may_be_short && !op.proves(target->dims.back() >= 1)) {
    if (!op.count(input).is_constant()) return set_unknown_sizes(op, *target);
    while (op.proves(op.count(input) < target->axes.size())) {
      accept_miscount_if_empty(op, target->dims[target->axes.back()], kOneEach, Axis::whole(input));
      target->axes.pop_back();
    }
  }
  require_count(op, input, target->axes.size(), kOneEach);
  const auto sizes = op.integers(input);
  if (!sizes) return set_unknown_sizes(op, *target);
  const auto policy = choice(op, "keep_aspect_ratio_policy", {"stretch", "not_larger", "not_smaller"});
  if (policy != "stretch") return keep_aspect_ratio(op, *target, *sizes, policy == "not_larger");

  for (std::size_t at = 0; at < sizes->size(); ++at) {
    const std::size_t axis = target->axes[at];
    const Dim from = target->dims[axis];
    const Dim to = (*sizes)[at];
    if (from.is(to)) continue;
    op.require(to >= 1 || from == 0, {Code::InvalidOperand, "the new size of an axis must be at least 1"}, {0, axis},
               Axis::whole(input));
    op.require(from >= 1 || to == 0, {Code::InvalidOperand, "an empty axis cannot grow"}, {0, axis},
               Axis::whole(input));
    target->dims[axis] = to;
  }
  op.set_output(0, target->dims);
}

// Before opset 13 the scales cannot be omitted, so an empty tensor stands for none.
void resize(Context& op) {
  constexpr std::size_t kScales = 2;
  constexpr std::size_t kSizes = 3;
  const auto may_have = [&](std::size_t input) { return op.has_input(input) && !op.count(input).is(0); };
  if (may_have(kScales) && may_have(kSizes)) {
    op.require(op.count(kScales) == 0 || op.count(kSizes) == 0,
               {Code::InvalidOperand, "only one of scales and sizes may be given"}, Axis::whole(kScales),
               Axis::whole(kSizes));
  }
  if (!may_have(kScales) && !may_have(kSizes)) op.fail(Code::InvalidOperand, "either scales or sizes must be given");
  if (!may_have(kScales) || op.proves(op.count(kSizes) >= 1)) return resize_to_sizes(op, kSizes);
  if (op.text("coordinate_transformation_mode", "") == "tf_crop_and_resize") {
    op.warn(Code::RuntimesDiffer, "ONNX Runtime scales the whole input, where the spec scales the region of interest");
  }
  if (!may_have(kSizes) || op.proves(op.count(kScales) >= 1)) return scale_by_input(op, kScales);
  if (const auto target = target_of(op, Dim())) set_unknown_sizes(op, *target);
}

void by_second_input(Context& op) { scale_by_input(op, 1); }

void by_scales_attribute(Context& op) { scale_by_numbers(op, op.floats("scales")); }

void by_height_and_width(Context& op) {
  const float height = op.attribute("height_scale", ir::AttributeKind::Float).real;
  const float width = op.attribute("width_scale", ir::AttributeKind::Float).real;
  scale_by_numbers(op, std::array{1.0F, 1.0F, height, width});
}

constexpr Rule kRules[] = {
    {"Resize", 10, "T, float -> T", by_second_input},  {"Resize", 11, "T, F?, float?, int64? -> T", resize},
    {"Upsample", 1, "T -> T", by_height_and_width},    {"Upsample", 7, "T -> T", by_scales_attribute},
    {"Upsample", 9, "T, float -> T", by_second_input},
};

}  // namespace

std::span<const Rule> resize_rules() { return kRules; }

}  // namespace trueshape::ops
