// Products of matrices that are fused with their neighbours, quantized or packed.

#include <algorithm>
#include <utility>

#include "ops/contrib/families.hpp"

namespace trueshape::ops {
namespace {

constexpr Reason kBiasPerColumn = "the bias must have one element for each column of the result";

struct Transposed {
  Dims dims;
  Axis inner;
};

// `inner` is the axis that is summed over, from the back, once the input is transposed. A vector stays as it is.
Transposed transposed(Context& op, std::size_t input, bool swaps, bool moves_batch, int inner) {
  op.require_rank(input, moves_batch ? 3 : 1);
  Dims dims(op.shape(input));
  if (dims.size() == 1) return {dims, {input, 0}};
  if (moves_batch) std::rotate(dims.begin(), dims.begin() + 1, dims.end() - 1);
  if (swaps) std::swap(dims.back(), dims[dims.size() - 2]);
  const bool is_last = (inner == -1) != swaps;
  return {dims, {input, is_last ? -1 : (moves_batch ? 0 : -2)}};
}

void fused_mat_mul(Context& op) {
  if (!op.has_rank(0) || !op.has_rank(1)) return;
  if (op.flag("transBatchA") || op.flag("transBatchB")) op.require_rank(1, op.rank(0), op.rank(0));
  const Transposed left = transposed(op, 0, op.flag("transA"), op.flag("transBatchA"), -1);
  const Transposed right = transposed(op, 1, op.flag("transB"), op.flag("transBatchB"), -2);
  op.set_output(0, matrix_product(op, left.dims, right.dims, left.inner, right.inner));
}

template <std::size_t Right, std::size_t Bias = kNoInput>
void mat_mul(Context& op) {
  multiply_matrices(op, Right);
  if (op.has_rank(Right) && op.rank(Right) > 1) require_count(op, Bias, op.dim(Right, -1), kBiasPerColumn);
}

void mat_mul_integer16(Context& op) {
  const ElementType left = op.element_type(0);
  const ElementType right = op.element_type(1);
  if (left == ElementType::Int16 || right == ElementType::Int16) op.set_element_type(0, ElementType::Int32);
  if (left == ElementType::UInt16 && right == ElementType::UInt16) op.set_element_type(0, ElementType::UInt32);
  multiply_matrices(op, 1);
}

void fused_gemm(Context& op) { gemm(op, {}); }

void float8_gemm(Context& op) {
  op.set_element_type(0, op.element_attribute("dtype", ElementType::Float));
  gemm(op, {});
}

void quantized_gemm(Context& op) {
  op.set_element_type(0, op.has_input(8) ? op.element_type(8) : ElementType::Float);
  gemm(op, {.weights = 3, .bias = 6});
}

// The product with packed weights, whose true shape is not that of their input.
void project(Context& op, std::size_t output, Dim rows, Dim columns) {
  op.require_rank(0, 1);
  op.require(op.dim(0, -1) == rows, "the input must have as many features as the weights expect", {0, -1});
  set_output_with_last(op, output, 0, columns);
}

void project_by_attributes(Context& op) { project(op, 0, positive_attribute(op, "K"), positive_attribute(op, "N")); }

void mat_mul_n_bits(Context& op) {
  project_by_attributes(op);
  const Dim columns = op.int_attribute("N");
  const Dim blocks = sym::ceil_div(op.int_attribute("K"), positive_attribute(op, "block_size"));
  require_count(op, 2, columns * blocks, "there must be a scale for each block of each column");
  require_count(op, 5, columns, kBiasPerColumn);
}

void mat_mul_bnb4(Context& op) {
  if (op.flag("transB", true)) return project_by_attributes(op);
  project(op, 0, positive_attribute(op, "N"), positive_attribute(op, "K"));
}

void mat_mul_fp_q4(Context& op) {
  require_count(op, 2, 2, {Code::InvalidOperand, "the weights must be a matrix"});
  const auto weights = op.integers(2);
  project(op, 0, weights ? weights->front() : Dim(), weights ? weights->back() : Dim());
}

template <int CodesPerElement>
void project_by_rows(Context& op) {
  const auto [rows, stored] = op.dims<2>(1);
  project(op, 0, stored * CodesPerElement, rows);
}

void gated_projection(Context& op) {
  op.set_output_like(1, 0);
  project_by_attributes(op);
}

void qkv_projection(Context& op) {
  op.set_output_like(3, 0);
  project(op, 0, positive_attribute(op, "K"), positive_attribute(op, "Nq"));
  for (const std::size_t output : {1, 2}) set_output_with_last(op, output, 0, positive_attribute(op, "Nkv"));
}

void router_projection(Context& op) {
  const auto [rows, columns] = op.dims<2>(1);
  const Dim router = positive_attribute(op, "router_size");
  constexpr Reason kParts = "the weights must have the router's columns, and then two halves";
  op.require(columns >= router, kParts, {1, 1});
  project(op, 0, rows, router);
  set_output_with_last(op, 1, 0, equal_parts(op, columns - router, 2, kParts, {1, 1}));
}

void distances(Context& op) {
  const auto [left, features] = op.dims<2>(0);
  op.require_shape(1, {Dim(), features}, "the points of both sets must have as many coordinates");
  op.set_output(0, {left, op.dim(1, 0)});
}

void inverse(Context& op) {
  same_shape(op);
  require_square(op);
}

constexpr Rule kRules[] = {
    {"CDist", 1, "F, F -> F", distances},
    {"DynamicQuantizeMatMul", 1, "float, I, float, I?, float? -> float", mat_mul<1, 4>},
    {"FusedGemm", 1, "T, T, T? -> T", fused_gemm},
    {"FusedMatMul", 1, "F, F -> F", fused_mat_mul},
    {"FusedMatMulActivation", 1, "F, F -> F", fused_mat_mul},
    {"GemmFastGelu", 1, "F, F, F? -> F", mat_mul<1, 2>},
    {"GemmFloat8", 1, "F, G, H?, float?, float?, float? -> tensor", float8_gemm},
    {"Inverse", 1, "F -> F", inverse},
    {"MatMulBlockQuantizedFp4Weight", 1, "F, uint8, uint8, float, float?, F? -> F", project_by_rows<2>},
    {"MatMulBlockQuantizedFp8Weight", 1, "F, G, float, float?, F? -> F", project_by_rows<1>},
    {"MatMulBnb4", 1, "F, uint8, F -> F", mat_mul_bnb4},
    {"MatMulFpQ4", 1, "float, uint8, int64 -> float", mat_mul_fp_q4},
    {"MatMulInteger16", 1, "I, J -> tensor", mat_mul_integer16},
    {"MatMulIntegerToFloat", 1, "I, J, F, F, I?, J?, F? -> F", mat_mul<1, 6>},
    {"MatMulNBits", 1, "F, I, F, T?, int32?, F? -> F", mat_mul_n_bits},
    {"MatMulNBitsMlp", 1, "F, F?, F?, uint8, F, F?, uint8, F, F? -> F, F?", gated_projection},
    {"MatMulNBitsQLoRA", 1, "F, uint8, F, uint8, F, uint8, F -> F", project_by_attributes},
    {"MatMulNBitsQkv", 1, "F, F?, F, uint8, F, F?, uint8, F, F?, uint8, F, F? -> F, F, F, F?", qkv_projection},
    {"MatMulPacked", 1, "F, uint8, float? -> F", project_by_attributes},
    {"QGemm", 1, "I, float, I, J, float, J, int32?, float?, T? -> tensor", quantized_gemm},
    {"QOrderedMatMul", 1, "int8, float, int8, float, float, float?, int8?, float? -> int8", mat_mul<2, 5>},
    {"RouterGateUpProj", 1, "F, F -> F, F", router_projection},
    {"SparseToDenseMatMul", 1, "value, T -> T", fused_mat_mul},
    {"TransposeMatMul", 1, "F, F -> F", fused_mat_mul},
};

}  // namespace

std::span<const Rule> fused_matrix_rules() { return kRules; }

}  // namespace trueshape::ops
