// Quantization, and the packing of small codes into words.

#include <bit>
#include <limits>

#include "ops/network/families.hpp"

namespace trueshape::ops {
namespace {

// A single scale is for the whole tensor, whatever the attributes say.
void require_scales(Context& op) {
  same_shape(op);
  if (!op.has_rank(1)) return;
  const Dim scales = op.count(1);
  require_count(op, 2, scales, "there must be a zero point for each scale");
  if (scales.is(1) || !op.has_rank(0)) return;

  const std::int64_t block = op.int_attribute("block_size", 0);
  if (block < 0) op.fail(Code::InvalidAttribute, "block_size must not be negative");
  const bool may_be_single = op.rank(1) == 1 && !op.proves(scales != 1);
  const std::int64_t stated = op.int_attribute("axis", 1);
  const auto rank = static_cast<std::int64_t>(op.rank(0));
  if (may_be_single && (block > 0 || stated >= rank || stated < -rank)) return;

  const std::size_t axis = op.axis(stated, op.rank(0));
  Dims dims(op.shape(0));
  if (block == 0) {
    op.require_rank(1, 1, 1);
    return op.require(scales == 1 || scales == dims[axis], "there must be one scale, or one for each slice of the axis",
                      {1, 0}, {0, axis});
  }
  dims[axis] = ceil_div(dims[axis], block);
  op.require_shape(1, dims, "there must be a scale for each block");
}

void dynamic_quantize(Context& op) {
  same_shape(op);
  op.set_output(1, {});
  op.set_output(2, {});
}

// The number of words of the type `word` that hold `codes`.
Dim packed_size(Context& op, Dim codes, ElementType word) {
  if (op.has("bits") == op.has("radix")) op.fail(Code::InvalidAttribute, "exactly one of bits and radix must be given");
  const Dim word_bits = bit_width(word) > 0 ? bit_width(word) : Dim();
  if (op.has("bits")) return ceil_div(codes * positive_attribute(op, "bits"), word_bits);

  const std::int64_t radix = op.int_attribute("radix");
  const std::int64_t group = positive_attribute(op, "group_size");
  if (radix < 2) op.fail(Code::InvalidAttribute, "radix must be at least 2");
  std::int64_t combinations = 1;
  for (std::int64_t digit = 0; digit < group; ++digit) {
    if (combinations > std::numeric_limits<std::int64_t>::max() / radix) {
      op.fail(Code::InvalidAttribute, "a group of codes must fit into 63 bits");
    }
    combinations *= radix;
  }
  return ceil_div(ceil_div(codes, group) * std::bit_width(static_cast<std::uint64_t>(combinations - 1)), word_bits);
}

void pack(Context& op) {
  const ElementType word = op.element_attribute("output_type", ElementType::UInt8);
  op.set_element_type(0, word);
  Dims dims(op.shape(0));
  Dim& size = dims[op.axis(op.int_attribute("axis", -1), dims.size())];
  size = packed_size(op, size, word);
  op.set_output(0, dims);
}

void unpack(Context& op) {
  Dims dims(op.shape(0));
  const std::size_t axis = op.axis(op.int_attribute("axis", -1), dims.size());
  const Dim codes = op.integer(1);
  op.require(codes >= 0, {Code::InvalidOperand, "the count must not be negative"}, Axis::whole(1));
  op.require(dims[axis] == packed_size(op, codes, op.element_type(0)),
             "the input must have just the words that the codes need", {0, axis});
  dims[axis] = codes;
  op.set_output(0, dims);
}

void dequantize_packed(Context& op) {
  op.set_element_type(0, op.element_attribute("output_dtype", ElementType::Float));
  op.require_rank(0, 1, 1);
  Dims dims;
  for (const std::int64_t size : op.ints("shape")) {
    if (size < 0) op.fail(Code::InvalidAttribute, "shape must not hold a negative size");
    dims.push_back(size);
  }
  op.set_output(0, dims);
}

constexpr Rule kRules[] = {
    {"DequantizeLinear", 10, "T, F, T? -> tensor", dequantize},
    {"DequantizePacked", 29, "uint8 -> tensor", dequantize_packed},
    {"DynamicQuantizeLinear", 11, "float -> uint8, float, uint8", dynamic_quantize},
    {"Pack", 29, "uint8 -> tensor", pack},
    {"QuantizeLinear", 10, "T, U, V? -> tensor", quantize},
    {"Unpack", 29, "I, int64 -> uint8", unpack},
};

}  // namespace

void quantize(Context& op) {
  op.set_element_type(0,
                      op.has_input(2) ? op.element_type(2) : op.element_attribute("output_dtype", ElementType::UInt8));
  require_scales(op);
}

void dequantize(Context& op) {
  op.set_element_type(0, op.element_attribute("output_dtype", op.element_type(1)));
  require_scales(op);
}

std::span<const Rule> quantization_rules() { return kRules; }

}  // namespace trueshape::ops
