// Products of matrices.

#include <array>
#include <utility>

#include "ops/network/families.hpp"

namespace trueshape::ops {
namespace {

constexpr Reason kInnerSizes = "the inner sizes must agree";

void mat_mul(Context& op) { multiply_matrices(op, 1); }

void qlinear_mat_mul(Context& op) { multiply_matrices(op, 3); }

void plain_gemm(Context& op) { gemm(op, {}); }

// From opset 29 on, the first input may have any rank but 0, and keeps its leading axes.
void linear_gemm(Context& op) {
  op.require_rank(0, 1);
  const std::array<Dim, 2> right = op.dims<2>(1);
  if (!op.has_rank(0)) return;
  Dims dims(op.shape(0));
  const bool is_transposed = op.flag("transA") && dims.size() > 1;
  if (is_transposed) std::swap(dims.back(), dims[dims.size() - 2]);
  const std::size_t right_inner = op.flag("transB") ? 1 : 0;
  op.require(dims.back() == right[right_inner], kInnerSizes, {0, is_transposed ? -2 : -1}, {1, right_inner});
  dims.back() = right[1 - right_inner];
  op.require_broadcasts_to(2, dims);
  op.set_output(0, dims);
}

void grouped_mat_mul(Context& op) {
  const bool transposed = op.flag("transB");
  const auto [tokens, inner] = op.dims<2>(0);
  auto [groups, rows, columns] = op.dims<3>(1);
  const auto [routed, selections] = op.dims<2>(2);
  if (transposed) std::swap(rows, columns);
  op.require(inner == rows, kInnerSizes, {0, 1}, {1, transposed ? 2 : 1});
  op.require_shape(3, {groups, columns}, "the bias must have a row for each group, as wide as the output");
  op.set_output(0, {op.unify(tokens, routed, "each row must select its groups", {0, 0}, {2, 0}), selections, columns});
}

void det(Context& op) {
  require_square(op);
  op.set_output(0, op.shape(0).first(op.rank(0) - 2));
}

constexpr Rule kRules[] = {
    {"Det", 11, "F -> F", det},
    {"Gemm", 1, "T, T, T -> T", plain_gemm},
    {"Gemm", 11, "T, T, T? -> T", plain_gemm},
    {"Gemm", 29, "T, T, T? -> T", linear_gemm},
    {"GroupedMatMul", 29, "T, T, I, T? -> T", grouped_mat_mul},
    {"MatMul", 1, "T, T -> T", mat_mul},
    {"MatMulInteger", 10, "I, J, I?, J? -> int32", mat_mul},
    {"QLinearMatMul", 10, "T, F, T, U, F, U, F, V -> V", qlinear_mat_mul},
};

}  // namespace

Dims matrix_product(Context& op, DimSpan left, DimSpan right, Axis left_inner, Axis right_inner) {
  const std::size_t left_matrix = std::min<std::size_t>(left.size(), 2);
  const std::size_t right_matrix = std::min<std::size_t>(right.size(), 2);
  op.require(left.back() == right[right.size() - right_matrix], kInnerSizes, left_inner, right_inner);
  const DimSpan left_batch = left.first(left.size() - left_matrix);
  const DimSpan right_batch = right.first(right.size() - right_matrix);
  Dims dims = right_batch.empty() ? Dims(left_batch)
                                  : op.broadcast(left_batch, right_batch, left_inner.input, right_inner.input);
  if (left_matrix == 2) dims.push_back(left[left.size() - 2]);
  if (right_matrix == 2) dims.push_back(right.back());
  return dims;
}

void multiply_matrices(Context& op, std::size_t right_input) {
  op.require_rank(0, 1);
  op.require_rank(right_input, 1);
  if (!op.has_rank(0) || !op.has_rank(right_input)) return;
  const Axis right_inner = {right_input, op.rank(right_input) == 1 ? -1 : -2};
  op.set_output(0, matrix_product(op, op.shape(0), op.shape(right_input), {0, -1}, right_inner));
}

void gemm(Context& op, Operands operands) {
  std::array<Dim, 2> left;
  if (op.has_rank(0) && op.rank(0) == 1) {
    op.warn(Code::OutsideSpec,
            "the first input is a vector, which ONNX Runtime takes as a matrix of one row, "
            "unless it sees the rank when it loads the model");
    note_rejection(op, 0);
    left = {1, op.dim(0, 0)};
  } else {
    left = op.dims<2>(0);
  }
  const std::array<Dim, 2> right = op.dims<2>(operands.weights);
  const std::size_t left_inner = op.flag("transA") ? 0 : 1;
  const std::size_t right_inner = op.flag("transB") ? 1 : 0;
  op.require(left[left_inner] == right[right_inner], kInnerSizes, {0, left_inner == 0 ? 0 : -1},
             {operands.weights, right_inner});
  const Dims dims = {left[1 - left_inner], right[1 - right_inner]};
  op.require_broadcasts_to(operands.bias, dims);
  op.set_output(0, dims);
}

void require_square(Context& op) {
  op.require_rank(0, 2);
  op.require(op.dim(0, -2) == op.dim(0, -1), "the matrices must be square", {0, -2}, {0, -1});
}

std::span<const Rule> matrix_rules() { return kRules; }

}  // namespace trueshape::ops
