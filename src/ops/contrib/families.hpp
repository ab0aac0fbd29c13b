#pragma once

// The tables of ONNX Runtime's own operators, and the rules that several of them use.

#include <cstddef>
#include <span>

#include "ops/network/families.hpp"

namespace trueshape::ops {

// com.microsoft
std::span<const Rule> fused_attention_rules();
std::span<const Rule> fused_image_rules();
std::span<const Rule> fused_layer_rules();
std::span<const Rule> fused_matrix_rules();
std::span<const Rule> generation_rules();
std::span<const Rule> grouped_attention_rules();
std::span<const Rule> rearranging_rules();
std::span<const Rule> mixing_rules();
std::span<const Rule> packed_attention_rules();
std::span<const Rule> sequence_model_rules();
std::span<const Rule> token_rules();

// Other domains.
std::span<const Rule> blocked_image_rules();
std::span<const Rule> channels_last_rules();
std::span<const Rule> default_domain_rules();

// Each output in turn has the shape of one of the inputs.
template <std::size_t... Inputs>
void shapes_of(Context& op) {
  std::size_t output = 0;
  (op.set_output_like(output++, Inputs), ...);
}

// Gives an output the element type and the shape of an input.
inline void set_output_as(Context& op, std::size_t output, std::size_t input) {
  op.set_element_type(output, op.element_type(input));
  op.set_output_like(output, input);
}

// The number of sequences that an input of their offsets, with the end of the last, describes.
inline Dim sequence_count(Context& op, std::size_t offsets) {
  const auto [count] = op.dims<1>(offsets);
  op.require(count >= 1, "the offsets of the sequences must include the end of the last", {offsets, 0});
  return count - 1;
}

struct ProjectedWidths {
  Dim key;  // and of a query
  Dim value;
};

// Of all heads together, where inputs 1 and 2 project `features` to queries, keys and values at once.
ProjectedWidths projected_widths(Context& op, Dim features, Axis mark);

// A convolution to whose result input 3 is added.
void fused_convolution(Context& op, Layout layout);

}  // namespace trueshape::ops
