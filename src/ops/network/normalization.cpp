// Normalizations, and Softmax and its kin. All keep the shape of their input.

#include "ops/network/families.hpp"

namespace trueshape::ops {
namespace {

constexpr Reason kOnePerChannel = "each parameter must have one element for each channel";

Dim channels_of(Context& op, Layout layout) { return op.dim(0, layout == Layout::ChannelsFirst ? 1 : -1); }

void batch_normalization(Context& op) { normalize_batch(op, Layout::ChannelsFirst); }

void instance_normalization(Context& op) { normalize_instances(op, Layout::ChannelsFirst); }

// The parameters were for each group at first, and are for each channel since opset 21.
void group_normalization(Context& op) {
  same_shape(op);
  op.require_rank(0, 2);
  const Dim groups = positive_attribute(op, "num_groups");
  const Dim channels = op.dim(0, 1);
  equal_parts(op, channels, groups, "the channels must divide into the groups", {0, 1});
  for (const std::size_t index : {1, 2}) {
    if (op.opset() < 21) {
      require_single_or(op, index, groups, "each parameter must have one element for each group");
    } else {
      require_single_or(op, index, channels, kOnePerChannel);
    }
  }
}

void local_response_normalization(Context& op) {
  same_shape(op);
  positive_attribute(op, "size");
  op.require_rank(0, 2);
}

void lp_normalization(Context& op) { along_axis(op, -1); }

// ONNX Runtime hands an empty tensor back before it looks at the axis.
void softmax(Context& op) {
  same_shape(op);
  if (!op.has_rank(0)) return;
  const std::int64_t axis = op.int_attribute("axis", op.opset() < 13 ? 1 : -1);
  const auto rank = static_cast<std::int64_t>(op.rank(0));
  if ((axis >= -rank && axis < rank) || op.proves(op.count(0) >= 1)) {
    op.axis(axis, op.rank(0));
    return;
  }
  op.require(op.count(0) == 0, {Code::InvalidRank, "the input lacks the axis, so it must be empty"}, Axis::whole(0));
  op.warn(Code::OutsideSpec, "the input lacks the axis, which ONNX Runtime accepts only of an empty tensor");
  note_rejection(op, 0);
}

constexpr Rule kRules[] = {
    {"BatchNormalization", 1, "F, F, F, F, F -> F, F?, F?, F?, F?", batch_normalization},
    {"BatchNormalization", 14, "F, G, G, H, H -> F, H?, H?", batch_normalization},
    {"GroupNormalization", 18, "F, F, F -> F", group_normalization},
    {"Hardmax", 1, "F -> F", softmax},
    {"Hardmax", 13, "F -> F", softmax},
    {"InstanceNormalization", 1, "F, F, F -> F", instance_normalization},
    {"LRN", 1, "F -> F", local_response_normalization},
    {"LayerNormalization", 17, "F, F, F? -> F, tensor?, tensor?", normalize_layer},
    {"LogSoftmax", 1, "F -> F", softmax},
    {"LogSoftmax", 13, "F -> F", softmax},
    {"LpNormalization", 1, "F -> F", lp_normalization},
    {"MeanVarianceNormalization", 9, "F -> F", same_shape},
    {"RMSNormalization", 23, "F, G -> G", normalize_layer},
    {"Softmax", 1, "F -> F", softmax},
    {"Softmax", 13, "F -> F", softmax},
};

}  // namespace

void normalize_batch(Context& op, Layout layout) {
  same_shape(op);
  op.require_rank(0, 1);
  Dims parameters;
  if (op.opset() >= 9 || op.flag("spatial", true)) {
    parameters = {op.has_rank(0) && op.rank(0) == 1 ? 1 : channels_of(op, layout)};
  } else {
    parameters = Dims(op.shape(0).subspan(1));
  }
  for (std::size_t index = 1; index <= 4; ++index) op.require_shape(index, parameters, kOnePerChannel);
  for (std::size_t index = 1; index < op.output_count(); ++index) op.set_output(index, parameters);
}

void normalize_instances(Context& op, Layout layout) {
  same_shape(op);
  op.require_rank(0, 3);
  const Dims parameters = {channels_of(op, layout)};
  op.require_shape(1, parameters, kOnePerChannel);
  op.require_shape(2, parameters, kOnePerChannel);
}

void normalize_layer(Context& op) {
  same_shape(op);
  for (std::size_t index = 1; index < op.output_count(); ++index) {
    op.set_element_type(index, op.element_attribute("stash_type", ElementType::Float));
  }
  if (!op.has_rank(0)) return;
  Dims dims(op.shape(0));
  const std::size_t first = op.axis(op.int_attribute("axis", -1), dims.size());
  op.require_broadcasts_to(1, dims);
  op.require_broadcasts_to(2, dims);
  for (std::size_t axis = first; axis < dims.size(); ++axis) {
    op.require(dims[axis] >= 1, "an axis that is normalized must not be empty", {0, axis});
    dims[axis] = 1;
  }
  for (std::size_t index = 1; index < op.output_count(); ++index) op.set_output(index, dims);
}

void along_axis(Context& op, std::int64_t default_axis) {
  same_shape(op);
  if (op.has_rank(0)) op.axis(op.int_attribute("axis", default_axis), op.rank(0));
}

std::span<const Rule> normalization_rules() { return kRules; }

}  // namespace trueshape::ops
