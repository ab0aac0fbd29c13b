#pragma once

// The table of each family, and those of its rules that ONNX Runtime's own operators build on.

#include <cstddef>
#include <span>

#include "ops/network/checks.hpp"
#include "ops/network/window.hpp"

namespace trueshape::ops {

constexpr int kNewestOnnxOpset = 29;

std::span<const Rule> attention_rules();
std::span<const Rule> convolution_rules();
std::span<const Rule> einsum_rules();
std::span<const Rule> loss_rules();
std::span<const Rule> matrix_rules();
std::span<const Rule> ml_feature_rules();
std::span<const Rule> ml_predictor_rules();
std::span<const Rule> normalization_rules();
std::span<const Rule> pool_rules();
std::span<const Rule> preview_rules();
std::span<const Rule> quantization_rules();
std::span<const Rule> recurrent_rules();
std::span<const Rule> resize_rules();
std::span<const Rule> sampling_rules();
std::span<const Rule> signal_rules();
std::span<const Rule> state_rules();
std::span<const Rule> text_rules();
std::span<const Rule> training_rules();

// Where a layer has its operands. Its data is always input 0.
struct Operands {
  std::size_t weights = 1;
  std::size_t bias = 2;
  Layout weights_layout = Layout::ChannelsFirst;
  bool checks_channels = true;
};

void convolve(Context& op, Operands operands, Layout layout);
void convolve_quantized(Context& op, Layout layout);
void convolve_transposed(Context& op, Operands operands, Layout layout, std::size_t pads_input = kNoInput);

void pool(Context& op, Layout layout);
void pool_globally(Context& op, Layout layout);

// NumPy's matmul of input 0 and `right_input`, whose shapes may have been transposed. Both marks are inner axes.
Dims matrix_product(Context& op, DimSpan left, DimSpan right, Axis left_inner, Axis right_inner);
void multiply_matrices(Context& op, std::size_t right_input);
void gemm(Context& op, Operands operands);
void require_square(Context& op);

void normalize_batch(Context& op, Layout layout);
void normalize_instances(Context& op, Layout layout);
void normalize_layer(Context& op);
void along_axis(Context& op, std::int64_t default_axis);

// The sizes of an RNN, a GRU or an LSTM.
struct RecurrentSizes {
  Dim steps;
  Dim batch;
  Dim features;
  Dim directions;
  Dim hidden;
};

// All of such a layer but its two weight matrices. `hidden` is what these say of the hidden size.
RecurrentSizes recur(Context& op, int gates, Dim hidden);

// QuantizeLinear and DequantizeLinear.
void quantize(Context& op);
void dequantize(Context& op);

void grid_sample(Context& op, Layout layout);

// How many regions inputs 1 and 2 give the corners and the batch indices of.
Dim region_count(Context& op);

}  // namespace trueshape::ops
