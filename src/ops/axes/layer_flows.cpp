// The axes of matrix products, and of layers that are defined with a batch axis.

#include <algorithm>
#include <cctype>

#include "ops/axes/labeller.hpp"

namespace trueshape::ops {
namespace {

// Labels the batch of an operator from one character for each operand:
//   0, 1, 2  the axis of the batch
//   -        it has none
//   b        a bias or mask that broadcasts to [batch, heads, queries, keys]
//   r        the first axis, if it has two or more
// Inputs past the end of `inputs` must be omitted, unless it ends in `*`: then they have no batch.
void layout(Labeller& op, std::string_view inputs, std::string_view outputs) {
  const bool is_open = inputs.ends_with('*');
  for (std::size_t input = 0; input < op.input_count(); ++input) {
    if (input >= inputs.size() && op.has_input(input) && !is_open) Labeller::give_up();
    const char code = input < inputs.size() ? inputs[input] : '-';
    if (std::isdigit(code) != 0) op.label_input(input, code - '0', 0);
    if ((code == 'b' && op.rank(input) == 4) || (code == 'r' && op.rank(input) >= 2)) op.label_input(input, 0, 0);
    op.flow.broadcasts[input] = code == 'b';
  }
  for (std::size_t output = 0; output < op.output_count(); ++output) {
    if (output >= outputs.size() && op.has_output(output)) Labeller::give_up();
    if (output < outputs.size()) op.label_output(output, outputs[output] - '0', 0);
  }
  op.require(0);
}

void batch_first(Labeller& op) { layout(op, "0*", "0"); }

// Whole sets of channels, one for each place in a block, are joined or parted. TensorFlow's exports put the batch
// there.
void blocks(Labeller& op) {
  batch_first(op);
  if (op.text("mode", "DCR") != "DCR") return;
  op.flow.kind = Flow::Kind::Joining;
  op.flow.index_axis = 1;
  op.flow.joins_inputs = true;
}

// A single row may come without the axis.
void predictor(Labeller& op) {
  if (op.rank(0) >= 2) layout(op, "0*", "00");
}

// The output has all that the indices pick from a row, and one row for data that has none.
void feature_extractor(Labeller& op) {
  if (op.rank(0) >= 2) return predictor(op);
  if (!op.same(op.dim(1, 0), op.output_dim(1))) Labeller::give_up();
  layout(op, "-0", "1");
}

// In training, the statistics come from the batch.
void batch_normalization(Labeller& op) {
  op.label_input(0, 0, 0);
  op.label_output(0, 0, 0);
  op.integer("training_mode", 0) != 0 || op.has_output(1) ? op.mix(0) : op.require(0);
}

// The indices count through the whole batch.
void max_pool(Labeller& op) {
  layout(op, "0", "00");
  if (op.has_output(1)) op.mix(0);
}

void recurrent(Labeller& op) {
  op.integer("layout", 0) == 0 ? layout(op, "1---011*", "211") : layout(op, "0---000*", "000");
}

// One scale comes from the whole input.
template <void (*Describe)(Labeller&)>
void dynamically_quantized(Labeller& op) {
  Describe(op);
  op.flow.mixed = kEveryLabel;
}

void fourier(Labeller& op) {
  const Parameter axis = op.axes({}, 2, 0, op.rank(0));
  const std::int64_t given = axis.numbers.empty() ? op.integer("axis", op.opset() < 20 ? 1 : -2) : axis.numbers[0];
  if (Labeller::position(given, op.rank(0)) > 0) batch_first(op);
}

// Its sizes hold a number of channels, for which any will do.
void affine_grid(Labeller& op) {
  batch_first(op);
  const bool is_flat = op.output_rank() == 4;
  op.flow.parameters.push_back(
      {.role = Parameter::Role::Sizes, .input = 1, .numbers = is_flat ? Numbers{0, 3, 1, 2} : Numbers{0, 4, 1, 2, 3}});
}

void rotary_embedding(Labeller& op) { layout(op, op.has_input(3) ? "0--0" : "000", "0"); }

// All axes of the first `Inputs` inputs pass, but for the last `Used`.
template <std::size_t Used, std::size_t Inputs = 1>
void by_rows(Labeller& op) {
  if (op.rank(0) < Used) Labeller::give_up();
  const std::size_t leading = op.rank(0) - Used;
  for (std::size_t axis = 0; axis < leading; ++axis) op.pass(axis);
  for (std::size_t input = 1; input < Inputs; ++input) op.align(input, leading, Used);
  if (op.rank(0) <= 2) op.flow.required = kEveryLabel;
}

void weight_product(Labeller& op) {
  by_rows<1>(op);
  op.flow.is_product = true;
}

// The skip may lack only the first axis.
void skip_normalization(Labeller& op) {
  by_rows<1, 2>(op);
  op.require(1);
  if (op.rank(1) != op.rank(0)) op.flow.required = kEveryLabel;
}

void matrix_product(Labeller& op, std::size_t left, std::size_t right) {
  op.flow.is_product = true;
  const std::size_t leading = std::max<std::size_t>({op.rank(left), op.rank(right), 2}) - 2;
  op.align(left, leading, 2);
  op.align(right, leading, 2);
  for (std::size_t axis = 0; axis < op.output_rank(); ++axis) op.pass(axis, 0);
  // Without its rows or columns, an operand's other axes would take their place.
  std::size_t next = leading;
  if (op.rank(left) >= 2) {
    if (op.rank(right) > 2) op.require(next);
    op.label_input(left, op.rank(left) - 2, next++);
  }
  if (op.rank(right) >= 2) {
    if (op.rank(right) > 2) op.require(next);
    op.label_input(right, op.rank(right) - 1, next);
  }
}

void mat_mul(Labeller& op) { matrix_product(op, 0, 1); }

// Scales and zero points for each row or column stand for positions that the labels do not cover.
template <std::size_t Right>
void quantized_mat_mul(Labeller& op) {
  for (std::size_t input = 1; input < op.input_count(); ++input) {
    if (input != Right && op.rank(input) > 1) Labeller::give_up();
  }
  const std::size_t left_parameter = Right == 1 ? 2 : 1;
  const bool is_per_row = op.rank(left_parameter) == 1 && !op.dim(left_parameter, 0).is(1);
  if (is_per_row && op.dim(left_parameter, 0).is(op.dim(0, op.rank(0) - 2))) Labeller::give_up();
  matrix_product(op, 0, Right);
  if (op.rank(Right) >= 2) op.mix(op.output_rank() - 1);
}

// An operand may have its last two axes swapped, and then the first of the two before its batch axes.
void fused_mat_mul(Labeller& op) {
  matrix_product(op, 0, 1);
  for (const std::size_t input : {0, 1}) {
    if (op.rank(input) < 2) continue;
    Labels& labels = op.flow.inputs[input];
    if (op.integer(input == 0 ? "transA" : "transB", 0) != 0) {
      op.require(std::max(labels.end()[-1], labels.end()[-2]));
      std::swap(labels.end()[-1], labels.end()[-2]);
    }
    if (op.integer(input == 0 ? "transBatchA" : "transBatchB", 0) != 0) {
      op.flow.required = kEveryLabel;
      std::rotate(labels.begin(), labels.end() - 2, labels.end() - 1);
    }
  }
}

template <std::size_t Bias>
void gemm_rows(Labeller& op) {
  if (op.rank(0) != 2) Labeller::give_up();
  op.label_input(0, op.integer("transA", 0) != 0 ? 1 : 0, 0);
  op.align(Bias, 2);
  op.pass(0, 0);
  op.flow.required = kEveryLabel;
}

void gemm(Labeller& op) {
  gemm_rows<2>(op);
  op.label_input(1, op.integer("transB", 0) != 0 ? 0 : 1, 1);
  op.pass(1, 0);
}

// The letter of each axis in one term of an equation. Those of the ellipsis count back from -1.
Numbers letters_of(std::string_view term, std::size_t rank) {
  const auto named = static_cast<std::size_t>(std::ranges::count_if(term, [](char c) { return c >= 'A'; }));
  if (named > rank) Labeller::give_up();
  Numbers letters;
  std::size_t unnamed = rank - named;
  for (const char letter : term) {
    if (letter >= 'A') letters.push_back(letter);
    for (; letter == '.' && unnamed > 0; --unnamed) letters.push_back(-static_cast<std::int64_t>(unnamed));
  }
  return letters;
}

// Without an arrow, the output has the ellipsis and then the letters that stand once, in order.
std::string implied_output(std::string_view equation) {
  std::string term = "...";
  for (char letter = 'A'; letter <= 'z'; ++letter) {
    if (std::ranges::count(equation, letter) == 1) term += letter;
  }
  return term;
}

void einsum(Labeller& op) {
  op.flow.is_product = true;
  const std::string_view equation = op.text("equation", {});
  const std::size_t arrow = equation.find("->");
  const Numbers result = letters_of(
      arrow == std::string_view::npos ? implied_output(equation) : equation.substr(arrow + 2), op.output_rank());
  for (std::size_t axis = 0; axis < result.size(); ++axis) op.pass(axis, 0);

  std::string_view terms = equation.substr(0, arrow);
  for (std::size_t input = 0; input < op.input_count(); ++input) {
    const std::string_view term = terms.substr(0, terms.find(','));
    terms.remove_prefix(std::min(terms.size(), term.size() + 1));
    const Numbers letters = letters_of(term, op.rank(input));
    op.flow.broadcasts[input] = true;
    for (std::size_t axis = 0; axis < letters.size(); ++axis) {
      const auto label = static_cast<std::size_t>(std::ranges::find(result, letters[axis]) - result.begin());
      if (label == result.size()) continue;
      op.label_input(input, axis, label);
      if (std::ranges::count(letters, letters[axis]) > 1) op.mix(label);
      if (letters.size() == 1) op.require(label);
    }
  }
  Parameter text{.role = Parameter::Role::Equation, .attribute = "equation", .numbers = result, .text = equation};
  for (std::int64_t& letter : text.numbers) letter = std::max<std::int64_t>(letter, 0);
  op.flow.parameters.push_back(text);
}

constexpr Description kDescriptions[] = {
    {"AveragePool Col2Im Conv ConvInteger ConvTranspose GlobalAveragePool GlobalLpPool GlobalMaxPool "
     "GroupNormalization InstanceNormalization LRN LpPool QLinearConv STFT ms.GroupNorm ms.NhwcConv "
     "ms.NhwcMaxPool ms.QLinearAveragePool ms.QLinearGlobalAveragePool ms.BiasSplitGelu",
     batch_first},
    {"ms.FusedConv ms.NhwcFusedConv", [](Labeller& op) { layout(op, "0--0", "0"); }},
    {"ms.BiasAdd", [](Labeller& op) { layout(op, "0-0", "0"); }},
    {"DepthToSpace SpaceToDepth", blocks},
    {"DeformConv", [](Labeller& op) { layout(op, "0-0-0", "0"); }},
    {"GridSample ms.GridSample", [](Labeller& op) { layout(op, "00", "0"); }},
    {"AffineGrid", affine_grid},
    {"BatchNormalization", batch_normalization},
    {"MaxPool", max_pool},
    {"DFT", fourier},
    {"GRU LSTM RNN", recurrent},
    {"ms.DynamicQuantizeLSTM", dynamically_quantized<recurrent>},
    {"Attention", [](Labeller& op) { layout(op, "000b000", "0000"); }},
    {"RotaryEmbedding", rotary_embedding},
    {"TensorScatter", [](Labeller& op) { layout(op, "000", "0"); }},
    {"ms.Attention", [](Labeller& op) { layout(op, "0--01b-", "01"); }},
    {"ms.QAttention", [](Labeller& op) { layout(op, "0----0--1", "01"); }},
    {"ms.MultiHeadAttention", [](Labeller& op) { layout(op, "000-0b00", "0000"); }},
    {"ms.GroupQueryAttention", [](Labeller& op) { layout(op, "000000---0b-", "0000"); }},
    {"ms.RotaryEmbedding", [](Labeller& op) { layout(op, "0r--", "0"); }},
    {"ms.EmbedLayerNormalization", [](Labeller& op) { layout(op, "00-----00", "000"); }},
    {"ms.QEmbedLayerNormalization", [](Labeller& op) { layout(op, "00-----0*", "00"); }},
    {"ml.LinearClassifier ml.LinearRegressor ml.Normalizer ml.SVMClassifier ml.SVMRegressor ml.TreeEnsemble "
     "ml.TreeEnsembleClassifier ml.TreeEnsembleRegressor ml.Imputer ml.Scaler ml.OneHotEncoder",
     predictor},
    {"ml.ArrayFeatureExtractor", feature_extractor},
    {"ms.BiasGelu ms.FastGelu", by_rows<1>},
    {"ms.GemmFastGelu ms.MatMulBnb4 ms.MatMulNBits", weight_product},
    {"Det Trilu ms.Inverse ms.Trilu", by_rows<2>},
    {"ms.SkipLayerNormalization ms.SkipSimplifiedLayerNormalization", skip_normalization},
    {"MatMul", mat_mul},
    {"MatMulInteger ms.MatMulIntegerToFloat", quantized_mat_mul<1>},
    {"QLinearMatMul", quantized_mat_mul<3>},
    {"ms.DynamicQuantizeMatMul", dynamically_quantized<weight_product>},
    {"ms.FusedMatMul", fused_mat_mul},
    {"Gemm ms.FusedGemm", gemm},
    {"ms.QGemm", gemm_rows<6>},
    {"Einsum", einsum},
};

}  // namespace

std::span<const Description> layer_descriptions() { return kDescriptions; }

}  // namespace trueshape::ops
