#include "report/costs/multiplies.hpp"

#include <algorithm>
#include <string>

namespace trueshape::report {
namespace {

using infer::Dims;
using sym::Dim;

// An operand whose sizes are unknown if it is missing or has no rank.
class Operand {
 public:
  Operand(const Work& work, std::span<const ir::ValueId> values, std::size_t index)
      : is_given_(index < values.size() && values[index]),
        dims_(is_given_ ? work.shape_of(values[index]) : std::nullopt) {}

  explicit operator bool() const { return is_given_; }
  int rank() const { return dims_ ? static_cast<int>(dims_->size()) : 0; }
  Dim count(int first_axis = 0) const {
    return dims_ && first_axis <= rank() ? infer::product(infer::DimSpan(*dims_).subspan(first_axis)) : Dim();
  }
  Dim operator[](int axis) const {
    if (axis < 0) axis += rank();
    return dims_ && axis >= 0 && axis < rank() ? (*dims_)[axis] : Dim();
  }

 private:
  bool is_given_;
  std::optional<Dims> dims_;
};

Operand input(const Work& work, std::size_t index) { return {work, work.inputs, index}; }
Operand output(const Work& work, std::size_t index = 0) { return {work, work.outputs, index}; }

bool flag(const Work& work, std::string_view name) {
  const ir::Attribute* attribute = ir::find_attribute(work.attributes, name);
  return attribute != nullptr && attribute->integer != 0;
}

// Each element of the result takes one filter.
template <std::size_t Weights>
Dim convolution(const Work& work) {
  return output(work).count() * input(work, Weights).count(1);
}

// Each element of the input is spread by one filter.
template <std::size_t Weights>
Dim transposed_convolution(const Work& work) {
  return input(work, 0).count() * input(work, Weights).count(1);
}

// Each element of the result takes one row of the first operand, however the second is packed.
Dim matrix_product(const Work& work) {
  const Operand left = input(work, 0);
  const int summed = !flag(work, "transA") || left.rank() == 1 ? -1 : flag(work, "transBatchA") ? 0 : -2;
  return output(work).count() * left[summed];
}

Dim gated_projection(const Work& work) { return 2 * matrix_product(work); }

Dim three_projections(const Work& work) {
  return (output(work, 0).count() + 2 * output(work, 1).count()) * input(work, 0)[-1];
}

// Of more than two operands, the count depends on the order in which the runtime takes them.
Dim einsum(const Work& work) {
  const ir::Attribute* attribute = ir::find_attribute(work.attributes, "equation");
  if (work.inputs.size() == 1) return 0;
  if (work.inputs.size() != 2 || attribute == nullptr) return Dim::unknown();
  std::string equation(attribute->text);
  std::erase(equation, ' ');
  const std::size_t comma = equation.find(',');
  const std::size_t arrow = std::min(equation.find("->"), equation.size());
  const std::string left = equation.substr(0, comma);
  const std::string right = equation.substr(comma + 1, arrow - comma - 1);
  const auto size_of = [&](std::size_t operand, const std::string& term, char letter) {
    const std::size_t at = term.find(letter);
    return input(work, operand)[static_cast<int>(at) - (term.find('.') < at ? static_cast<int>(term.size()) : 0)];
  };
  Dim count = output(work).count();
  for (std::size_t at = 0; at < left.size(); ++at) {
    const char letter = left[at];
    const bool is_summed = letter != '.' && left.find(letter) == at && right.find(letter) != std::string::npos &&
                           equation.find(letter, arrow) == std::string::npos;
    if (is_summed) count = count * sym::broadcast(size_of(0, left, letter), size_of(1, right, letter));
  }
  return count;
}

// Each step of each sequence uses every weight once.
Dim recurrent(const Work& work) {
  const Operand steps = input(work, 0);
  return steps[0] * steps[1] * (input(work, 1).count() + input(work, 2).count());
}

// Each element of the queries meets every key, and each of the result every value.
Dim attend(const Work& work, Dim query_elements, Dim keys) { return (query_elements + output(work).count()) * keys; }

Dim cached(const Work& work, std::size_t past) { return input(work, past) ? input(work, past)[-2] : 0; }

Dim attention(const Work& work) { return attend(work, input(work, 0).count(), input(work, 1)[-2] + cached(work, 4)); }

// A cache that is a shared buffer does not tell how much of it is used.
template <std::size_t Past>
Dim projected_attention(const Work& work) {
  if (input(work, Past) && flag(work, "past_present_share_buffer")) return Dim::unknown();
  const Operand weights = input(work, 1);
  const Operand result = output(work);
  const Dim tokens = result[0] * result[1];
  const Dim query_width = sym::floor_div(weights[1] - result[2], 2);
  return tokens * weights.count() + attend(work, tokens * query_width, result[1] + cached(work, Past));
}

Dim multi_head_attention(const Work& work) {
  if (input(work, 6) && input(work, 8)) return Dim::unknown();
  const Operand query = input(work, 0);
  const Operand key = input(work, 1);
  if (!key) return attend(work, output(work).count(), query[1] + cached(work, 6));
  return attend(work, query.count(), key[key.rank() == 4 ? 2 : 1] + cached(work, 6));
}

Dim grouped_attention(const Work& work) {
  constexpr std::size_t kTotalLength = 6;
  return input(work, kTotalLength) ? attend(work, output(work).count(), work.integer_in(work.inputs[kTotalLength]))
                                   : Dim::unknown();
}

Dim no_formula(const Work& /*work*/) { return Dim::unknown(); }

// The names are separated by spaces. One name means the same in each built-in domain, but for `Attention`.
struct Family {
  MultiplyCount count;
  std::string_view names;
};

constexpr Family kFamilies[] = {
    {convolution<1>, "Conv ConvInteger DeformConv FusedConv NhwcConv NhwcFusedConv CausalConvWithState"},
    {convolution<3>, "QLinearConv"},
    {transposed_convolution<1>, "ConvTranspose ConvTransposeWithDynamicPads"},
    {transposed_convolution<3>, "QLinearConvTranspose"},
    {matrix_product,
     "MatMul Gemm MatMulInteger QLinearMatMul GroupedMatMul DynamicQuantizeMatMul FusedGemm FusedMatMul "
     "FusedMatMulActivation GemmFastGelu GemmFloat8 MatMulBlockQuantizedFp4Weight MatMulBlockQuantizedFp8Weight "
     "MatMulBnb4 MatMulFpQ4 MatMulInteger16 MatMulIntegerToFloat MatMulNBits MatMulPacked QGemm QOrderedMatMul "
     "TransposeMatMul"},
    {gated_projection, "MatMulNBitsMlp"},
    {three_projections, "MatMulNBitsQkv"},
    {einsum, "Einsum"},
    {recurrent, "RNN GRU LSTM DynamicQuantizeLSTM"},
    {attention, "Attention FlexAttention"},
    {projected_attention<8>, "QAttention"},
    {multi_head_attention, "MultiHeadAttention"},
    {grouped_attention, "GroupQueryAttention"},
    {no_formula,
     "AttnLSTM CDist DFT DecoderAttention DecoderMaskedMultiHeadAttention DecoderMaskedSelfAttention Det "
     "DisentangledAttention_TRT DynamicSparseAttention GRUUnit GatedDeltaNet GatedRelativePositionBias Inverse Irfft "
     "LinearAttention LinearClassifier LinearRegressor LongformerAttention Mamba2Verify MatMulNBitsQLoRA MoE "
     "MoEPacked PackedAttention PackedMultiHeadAttention PackedSparseAttentionIndexer PagedAttention QMoE "
     "QOrderedAttention QOrderedLongformerAttention Rfft RouterGateUpProj STFT SVMClassifier SVMRegressor "
     "SparseAttention SparseAttentionIndexer SparsePagedAttention SparseToDenseMatMul VarlenCausalConvWithState "
     "WordConvEmbedding"},
};

}  // namespace

MultiplyCount multiply_count_of(const ir::Operator& op) {
  if (op.domain == "com.microsoft" && op.name == "Attention") return projected_attention<4>;
  const std::string word = " " + std::string(op.name) + " ";
  for (const Family& family : kFamilies) {
    if ((" " + std::string(family.names) + " ").find(word) != std::string::npos) return family.count;
  }
  return nullptr;
}

}  // namespace trueshape::report
