// Recurrent layers, linear attention and state-space models.

#include "ops/contrib/families.hpp"
#include "ops/network/heads.hpp"

namespace trueshape::ops {
namespace {

constexpr int kLstmGates = 4;

// Its weights are the transposes of an LSTM's.
void quantized_lstm(Context& op) {
  const RecurrentSizes sizes = recur(op, kLstmGates, op.dims<3>(2)[1]);
  const Dim columns = kLstmGates * sizes.hidden;
  op.require_shape(1, {sizes.directions, sizes.features, columns},
                   "the weights must have a row for each feature, and hidden_size columns for each gate");
  op.require_shape(2, {sizes.directions, sizes.hidden, columns},
                   "the recurrent weights must have a square of hidden_size for each gate and direction");
}

void attention_lstm(Context& op) { recur(op, kLstmGates, op.dims<3>(2)[2]); }

// With `state_window`, the last few states are kept along a new first axis.
void set_state(Context& op, std::size_t past, Dims state) {
  if (op.flag("state_window")) state.insert_at(0, positive_attribute(op, "state_window"));
  op.require_shape(past, state, "the past state must have the shape of the new one");
  op.set_output(1, state);
}

void linear_attention(Context& op) {
  op.set_element_type(1, op.element_type(op.has_input(3) ? 3 : 0));
  const Heads query = packed_heads(op, 0, positive_attribute(op, "q_num_heads"));
  const Heads value = packed_heads(op, 2, positive_attribute(op, "kv_num_heads"));
  for (const std::size_t index : {1, 2}) {
    op.require_shape(index, {query.batch, query.length, Dim()}, "there must be a key and a value for each query");
  }
  op.set_output(0, {query.batch, query.length, max(query.count, value.count) * value.size});
  set_state(op, 3, {query.batch, value.count, query.size, value.size});
}

Dim history_length(Context& op) {
  op.require(op.dim(1, -1) >= 1, "the kernel must not be empty", {1, -1});
  return (op.dim(1, -1) - 1) * positive_attribute(op, "dilation", 1);
}

void causal_convolution(Context& op) {
  op.require_rank(0, 3);
  const bool channels_last = op.flag("channels_last");
  Dims dims(op.shape(0));
  if (op.flag("input_channels")) dims.back() = positive_attribute(op, "input_channels");
  op.set_output(0, dims);
  const Dim channels = channels_last ? product(DimSpan(dims).subspan(2)) : dims[1];
  op.require(op.dim(1, 0) == channels, "there must be one kernel for each channel", {1, 0});
  op.set_output(2, {dims[0], op.int_attribute("state_update_capacity", 0), channels});

  const Dim history = op.flag("state_length") ? positive_attribute(op, "state_length") : history_length(op);
  (channels_last ? dims[1] : dims.back()) = history;
  const std::int64_t state_layout = op.int_attribute("state_channels_last", -1);
  if (state_layout >= 0) dims = state_layout == 0 ? Dims{dims[0], channels, history} : Dims{dims[0], history, channels};
  set_state(op, 3, dims);
}

void packed_causal_convolution(Context& op) {
  same_shape(op);
  const Dim channels = op.dims<2>(0)[1];
  const Dim batch = sequence_count(op, 2);
  op.set_output(1, {batch, channels, history_length(op)});
  op.set_output(2, {batch, op.int_attribute("state_update_capacity", 0), channels});
}

// The tokens are one axis or two. Without an input of keys, the first one holds queries, keys and values.
void gated_delta_net(Context& op) {
  constexpr std::size_t kOffsets = 3;
  constexpr std::size_t kState = 6;
  const bool is_packed = !op.has_input(1);
  const std::size_t head_axes = is_packed ? 1 : 2;
  op.require_rank(0, head_axes + 1, head_axes + 2);
  Dims dims(op.shape(0).first(op.rank(0) - head_axes));
  Dims state = op.shape_of_rank(kState, 4);
  if (!op.has_input(kState)) state[0] = op.has_input(kOffsets) ? sequence_count(op, kOffsets) : dims[0];
  if (!is_packed) state = {state[0], op.dim(2, -2), op.dim(2, -1), op.dim(0, -1)};
  dims.append(DimSpan(state).subspan(1, 2));
  op.set_output(0, dims);
  op.set_output(1, state);
  op.set_output(2, {state[0], op.flag("state_update_capacity") ? Dim() : 0});
}

void mamba_verify(Context& op) {
  const Dim rows = op.dims<2>(0)[0];
  const Dim width = Dim(positive_attribute(op, "heads")) * op.dims<4>(2)[3];
  op.set_output(0, {rows, width});
  op.set_output_like(1, 1);
  op.set_output_like(2, 2);
  op.set_output(3, {rows, op.dims<3>(1)[1]});
  op.set_output(4, {rows, width});
}

constexpr Rule kRules[] = {
    {"AttnLSTM", 1, "F, F, F, F?, int32?, F?, F?, F?, F?, F?, F?, F?, int32?, F? -> F?, F?, F?", attention_lstm},
    {"CausalConvWithState", 1, "F, F, F?, F? -> F, F, F?", causal_convolution},
    {"ConvStateReplay", 1, "F, F, F, int64 -> F", shapes_of<2>},
    {"DynamicQuantizeLSTM", 1, "F, I, I, F?, int32?, F?, F?, F?, F, I, F, I -> F?, F?, F?", quantized_lstm},
    {"GatedDeltaNet", 1, "F, F?, F?, int32?, G?, G?, float?, float?, float?, int32?, int32? -> F, float?, float?",
     gated_delta_net},
    {"GatedDeltaNetStateReplay", 1, "F, F, F, int64 -> F", shapes_of<2>},
    {"LinearAttention", 1, "F, F, F, G?, F?, F? -> F, tensor", linear_attention},
    {"LinearAttentionGate", 1, "F, float, float, F? -> F, F?", shapes_of<0, 0>},
    {"Mamba2Verify", 1, "F, F, float, F, F, float, float, float, float, int32 -> F, F, float, F?, float?",
     mamba_verify},
    {"VarlenCausalConvWithState", 1, "F, F, int32, F?, F, int32?, F?, F? -> F, F, F?", packed_causal_convolution},
};

}  // namespace

std::span<const Rule> sequence_model_rules() { return kRules; }

}  // namespace trueshape::ops
