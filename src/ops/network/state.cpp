// Layers that carry a state of a fixed size from one call to the next.

#include "ops/network/families.hpp"
#include "ops/network/heads.hpp"

namespace trueshape::ops {
namespace {

void require_gate(Context& op, std::size_t input, const Heads& value, Dim other_width, Reason reason) {
  op.require_shape(input, {value.batch, value.length, Dim()}, "a gate must have a row for each token");
  const Dim width = op.dim(input, 2);
  op.require(width == value.count || width == other_width, reason, {input, 2});
}

void linear_attention(Context& op) {
  for (const std::size_t state : {1, 2}) op.set_element_type(state, op.element_type(op.has_input(3) ? 3 : 0));
  const bool has_value_heads = op.flag("v_num_heads");
  Heads query = packed_heads(op, 0, positive_attribute(op, "q_num_heads"));
  Heads key = packed_heads(op, 1, positive_attribute(op, "kv_num_heads"));
  Heads value = packed_heads(op, 2, has_value_heads ? positive_attribute(op, "v_num_heads") : key.count);
  match_heads(op, query, key, value);
  const Dim length =
      op.unify(query.length, key.length, "there must be a key for each query", query.length_mark(), key.length_mark());
  const Dim output_heads = has_value_heads ? value.count : query.count;
  require_grouped(op, output_heads, key.count);

  const Dims state = {query.batch, value.count, key.size, value.size};
  op.require_shape(3, state, "the state must be a matrix of keys by values for each head and sequence");
  require_gate(op, 4, value, value.count * key.size, "the decay must be for each head, or each element of its keys");
  require_gate(op, 5, value, 1, "the update rate must be for each head, or one for all");
  op.set_output(0, {query.batch, length, output_heads * value.size});
  op.set_output(1, state);
  op.set_output(2, {query.batch, length, value.count, key.size, value.size});
}

void causal_convolution(Context& op) {
  const auto [batch, channels, length] = op.dims<3>(0);
  op.require_shape(1, {channels, 1, Dim()}, "there must be one kernel for each channel");
  op.require_shape(2, {channels}, "the bias must have one element for each channel");
  const Dim kernel = op.dim(1, 2);
  op.require(kernel >= 1, "the kernel must not be empty", {1, 2});
  const Dims state = {batch, channels, (kernel - 1) * positive_attribute(op, "dilation", 1)};
  op.require_shape(3, state, "the state must hold the samples that the kernel reaches back to");
  op.set_output(0, {batch, channels, length});
  op.set_output(1, state);
}

constexpr Rule kRules[] = {
    {"CausalConvWithState", 27, "F, F, F?, F? -> F, F", causal_convolution},
    {"LinearAttention", 27, "F, F, F, G?, F?, F? -> F, tensor", linear_attention},
    {"LinearAttention", 29, "F, F, F, G?, F?, F? -> F, tensor, tensor?", linear_attention},
};

}  // namespace

std::span<const Rule> state_rules() { return kRules; }

}  // namespace trueshape::ops
