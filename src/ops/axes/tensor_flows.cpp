// The axes of operators that compute, reduce or rearrange elements.

#include <algorithm>
#include <numeric>

#include "ops/axes/labeller.hpp"

namespace trueshape::ops {
namespace {

using Role = Parameter::Role;

constexpr std::int64_t kNever = INT64_MAX;

// Further inputs are scalars or tables.
void unary(Labeller& op) { op.pass_all(); }

void random_like(Labeller& op) {
  op.pass_all();
  op.flow.is_random = true;
}

void cast_like(Labeller& op) {
  op.pass_all();
  op.flow.unread = 0b10;
}

void elementwise(Labeller& op) {
  if (op.integer("broadcast", 0) != 0) Labeller::give_up();  // before opset 7, with rules of its own
  for (std::size_t input = 0; input < op.input_count(); ++input) op.align(input, op.output_rank());
  for (std::size_t axis = 0; axis < op.output_rank(); ++axis) op.pass(axis, 0);
}

// The scales and zero points between the operands hold one element.
void quantized_binary(Labeller& op) {
  for (const std::size_t input : {0, 3}) op.align(input, op.output_rank());
  for (std::size_t axis = 0; axis < op.output_rank(); ++axis) op.pass(axis, 0);
}

void quantize(Labeller& op) {
  if (op.rank(1) == 0 || (op.rank(1) == 1 && op.dim(1, 0).is(1))) return op.pass_all();
  const bool is_blocked = op.integer("block_size", 0) != 0;
  op.pass_all_but(op.axis_attribute("axis", 1), is_blocked ? 3 : 1);
}

// One scale comes from the whole tensor.
void dynamic_quantize(Labeller& op) {
  for (std::size_t axis = 0; axis < op.rank(0); ++axis) {
    op.label_input(0, axis, axis);
    op.label_output(0, axis, axis);
  }
  op.flow.mixed = kEveryLabel;
}

void mix_from(Labeller& op, std::size_t first) {
  op.pass_all();
  for (std::size_t axis = first; axis < op.rank(0); ++axis) op.mix(axis);
}

void along_axis(Labeller& op) {
  op.pass_all();
  op.mix(op.axis_attribute("axis", -1));
}

void softmax(Labeller& op) { op.opset() >= 13 ? along_axis(op) : mix_from(op, op.axis_attribute("axis", 1)); }

void quantized_softmax(Labeller& op) {
  op.integer("opset", 1) >= 13 ? along_axis(op) : mix_from(op, op.axis_attribute("axis", -1));
}

void layer_normalization(Labeller& op) {
  mix_from(op, op.axis_attribute("axis", -1));
  for (const std::size_t input : {1, 2}) op.align(input, op.rank(0));
}

void accumulate(Labeller& op) {
  Parameter axis = op.axes({}, 1, 0, op.rank(0));
  if (axis.labels.size() != 1) Labeller::give_up();
  axis.is_list = op.rank(1) > 0;
  op.pass_all();
  op.mix(axis.labels[0]);
  op.flow.parameters.push_back(axis);
}

// Labels the axes of the first input that are not among `gone`, which the output leaves out unless it `keeps` them.
void pass_others(Labeller& op, const Labels& gone, bool keeps) {
  std::size_t next = 0;
  for (std::size_t axis = 0; axis < op.rank(0); ++axis) {
    if (axis_of(gone, static_cast<Label>(axis))) {
      next += keeps ? 1 : 0;
    } else {
      op.label_input(0, axis, axis);
      op.label_output(0, next++, axis);
    }
  }
}

template <std::int64_t AxesAreInputSince>
void reduce(Labeller& op) {
  const Parameter axes = op.axes("axes", 1, AxesAreInputSince, op.rank(0));
  if (axes.labels.empty()) {
    if (op.integer("noop_with_empty_axes", 0) != 0) op.pass_all();
    return;
  }
  pass_others(op, axes.labels, op.integer("keepdims", 1) != 0);
  op.flow.parameters.push_back(axes);
}

void arg_extreme(Labeller& op) {
  pass_others(op, {static_cast<Label>(op.axis_attribute("axis", 0))}, op.integer("keepdims", 1) != 0);
}

void top_k(Labeller& op) { op.pass_all_but(op.axis_attribute("axis", -1)); }

void join(Labeller& op, std::int64_t default_axis, std::size_t inputs) {
  op.flow.kind = Flow::Kind::Joining;
  op.flow.joins_inputs = inputs > 1;
  op.flow.index_axis = op.axis_attribute("axis", default_axis);
  op.pass_all_but(op.flow.index_axis, inputs);
}

void concat(Labeller& op) { join(op, 1, op.input_count()); }
void split(Labeller& op) { join(op, 0, 1); }

// After the output's scale and zero point, each tensor comes with its own.
void quantized_concat(Labeller& op) {
  const std::size_t joined = Labeller::position(op.integer("axis", 1), op.output_rank());
  for (std::size_t axis = 0; axis < op.output_rank(); ++axis) {
    if (axis == joined) continue;
    for (std::size_t input = 2; input < op.input_count(); input += 3) op.label_input(input, axis, axis);
    op.label_output(0, axis, axis);
  }
  op.flow.required = kEveryLabel;
}

void transpose(Labeller& op) {
  Parameter order = op.axes("perm", 0, kNever, op.rank(0));
  if (order.is_implied) {
    for (std::size_t axis = op.rank(0); axis-- > 0;) order.labels.push_back(static_cast<Label>(axis));
  } else {
    op.flow.parameters.push_back(order);
  }
  for (std::size_t axis = 0; axis < order.labels.size(); ++axis) {
    op.label_input(0, axis, axis);
    op.label_output(0, axis, order.labels[axis]);
  }
}

void add_output_sizes(Labeller& op, std::size_t input) {
  Parameter sizes{.role = Role::Sizes, .input = input, .numbers = Numbers(op.output_rank())};
  std::iota(sizes.numbers.begin(), sizes.numbers.end(), 0);
  sizes.labels = op.has_output(0) ? op.flow.outputs[0] : Labels();
  op.flow.parameters.push_back(sizes);
}

void expand(Labeller& op) {
  op.align(0, op.output_rank());
  for (std::size_t axis = 0; axis < op.output_rank(); ++axis) op.pass(axis, 0);
  add_output_sizes(op, 1);
}

void constant_of_shape(Labeller& op) {
  for (std::size_t axis = 0; axis < op.output_rank(); ++axis) op.pass(axis, 0);
  add_output_sizes(op, 0);
}

void tile(Labeller& op) {
  if (op.opset() < 6) Labeller::give_up();
  Parameter repeats = op.list(Role::PerAxis, {}, 1, 0);
  for (std::size_t axis = 0; axis < op.rank(0); ++axis) {
    if (op.keeps_size(axis) || op.dim(0, axis).is(1)) op.pass(axis);
    repeats.labels.push_back(static_cast<Label>(axis));
  }
  op.flow.parameters.push_back(repeats);
}

void reshape(Labeller& op) {
  if (op.opset() < 5) Labeller::give_up();
  op.flow.kind = Flow::Kind::Regrouping;
}

void flatten(Labeller& op) {
  op.flow.kind = Flow::Kind::Regrouping;
  if (op.integer("axis", 1) == 1) op.pass(0);
  op.flow.required = kEveryLabel;
}

void squeeze(Labeller& op) {
  op.flow.kind = Flow::Kind::Regrouping;
  Parameter axes = op.axes("axes", 1, 13, op.rank(0));
  axes.is_implied = axes.labels.empty();
  for (std::size_t axis = 0; axes.is_implied && axis < op.rank(0); ++axis) {
    if (!op.dim(0, axis).is(1)) continue;
    axes.numbers.push_back(static_cast<std::int64_t>(axis));
    axes.labels.push_back(static_cast<Label>(axis));
  }
  pass_others(op, axes.labels, false);
  op.flow.parameters.push_back(axes);
}

void unsqueeze(Labeller& op) {
  op.flow.kind = Flow::Kind::Regrouping;
  Parameter axes = op.axes("axes", 1, 13, op.output_rank());
  axes.role = Role::NewAxes;
  std::size_t next = 0;
  for (std::size_t axis = 0; axis < op.output_rank(); ++axis) {
    if (axis_of(axes.labels, static_cast<Label>(axis))) continue;
    op.label_input(0, next++, axis);
    op.label_output(0, axis, axis);
  }
  op.flow.parameters.push_back(axes);
}

// No Squeeze takes a sequence, so its items keep their axes.
template <void (*Describe)(Labeller&)>
void on_sequence(Labeller& op) {
  Describe(op);
  op.flow.required = kEveryLabel;
}

void cut_into_items(Labeller& op) {
  const std::size_t axis = Labeller::position(op.integer("axis", 0), op.rank(0));
  pass_others(op, {static_cast<Label>(axis)}, op.output_rank() == op.rank(0));
}

void list_items(Labeller& op) { op.pass_all(op.input_count()); }
void count_items(Labeller& op) { op.flow.unread = 1; }

void join_items(Labeller& op) {
  const std::size_t joined = Labeller::position(op.integer("axis", 0), op.output_rank());
  const bool is_new = op.output_rank() > op.rank(0);
  for (std::size_t axis = 0; axis < op.output_rank(); ++axis) {
    if (axis == joined) continue;
    op.label_input(0, is_new && axis > joined ? axis - 1 : axis, axis);
    op.label_output(0, axis, axis);
  }
}

constexpr Description kDescriptions[] = {
    {"Abs Acos Acosh Asin Asinh Atan Atanh BitCast BitwiseNot Cast Ceil Celu Clip Cos Cosh Elu Erf Exp Expm1 Floor "
     "Gelu "
     "HardSigmoid HardSwish Identity IsInf IsNaN LeakyRelu Log Log1p Mish Neg Not Reciprocal RegexFullMatch Relu Round "
     "Selu Shrink Sigmoid Sign Sin Sinh Softplus Softsign Sqrt Swish Tan Tanh ThresholdedRelu ms.Gelu ms.QuickGelu "
     "ms.QLinearSigmoid ms.QLinearLeakyRelu ml.Binarizer ml.CategoryMapper ml.LabelEncoder",
     unary},
    {"Bernoulli Dropout RandomNormalLike RandomUniformLike", random_like},
    {"CastLike", cast_like},
    {"Add And BitShift BitwiseAnd BitwiseOr BitwiseXor Div Equal Greater GreaterOrEqual Less LessOrEqual Max Mean Min "
     "Mod Mul Or PRelu Pow StringConcat Sub Sum Where Xor",
     elementwise},
    {"ms.QLinearAdd ms.QLinearMul", quantized_binary},
    {"QuantizeLinear DequantizeLinear ms.QuantizeLinear ms.DequantizeLinear", quantize},
    {"DynamicQuantizeLinear", dynamic_quantize},
    {"Softmax LogSoftmax Hardmax", softmax},
    {"ms.QLinearSoftmax", quantized_softmax},
    {"LpNormalization", along_axis},
    {"LayerNormalization RMSNormalization SimplifiedLayerNormalization", layer_normalization},
    {"CumSum CumProd", accumulate},
    {"ReduceSum", reduce<13>},
    {"ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSumSquare",
     reduce<18>},
    {"ArgMax ArgMin", arg_extreme},
    {"TopK", top_k},
    {"Concat", concat},
    {"ms.QLinearConcat", quantized_concat},
    {"Split", split},
    {"Transpose", transpose},
    {"Expand", expand},
    {"ConstantOfShape", constant_of_shape},
    {"Tile", tile},
    {"Reshape", reshape},
    {"Flatten", flatten},
    {"Squeeze", squeeze},
    {"Unsqueeze", unsqueeze},
    {"SplitToSequence", on_sequence<cut_into_items>},
    {"SequenceConstruct", on_sequence<list_items>},
    {"SequenceAt", on_sequence<unary>},
    {"SequenceLength", count_items},
    {"ConcatFromSequence", on_sequence<join_items>},
};

}  // namespace

std::span<const Description> tensor_descriptions() { return kDescriptions; }

}  // namespace trueshape::ops
